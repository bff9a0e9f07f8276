import fc from 'fast-check';
import { expect, test } from 'vitest';
import { browserSettings } from '../../core/settings/browser.ts';
import { SitePolicy } from './sites.ts';

const policy = (allowed_sites, denied_sites = []) =>
  new SitePolicy(browserSettings.parse({ allowed_sites, denied_sites }));
const label = fc.stringMatching(/^[a-w][a-z0-9]{0,8}$/);

test('a site covers its subdomains, and no name that merely looks like it', () => {
  fc.assert(
    fc.property(label, label, (name, other) => {
      const site = `${name}.example`;
      for (const url of [`https://${site}/`, `http://${other}.${site.toUpperCase()}.:8080/`]) {
        expect(policy([site]).refusal(url)).toBeUndefined();
        expect(policy([site], [site]).refusal(url).code).toBe('site_denied');
      }
      for (const host of [
        `${other}${site}`,
        `${site}.${other}x`,
        `${site}@${other}.invalid`,
        `${other}.invalid/${site}`,
      ]) {
        expect(policy([site]).refusal(`https://${host}`).code).toBe('site_denied');
      }
    }),
  );
});

test.each([
  ['https://Bank.example/', 'http://bank.example/x', true],
  ['*.bank.example', 'https://www.bank.example/', true],
  ['bücher.example', 'https://xn--bcher-kva.example/', true],
  ['127.0.0.1', 'http://2130706433/', true],
  ['[::1]:80', 'http://[0::1]/', true],
  ['localhost:3000', 'http://localhost:3001/', false],
])('denying %s covers %s: %s', (site, url, covered) => {
  expect(policy([], [site]).refusal(url) !== undefined).toBe(covered);
});

test.each(['bank.example/admin', 'bank.*', '', 'a b'])(
  'refuses the entry %j, which would not do what it seems to',
  (site) => {
    expect(() => policy([], [site])).toThrow('expected a host name');
  },
);

test.each([
  ['example.com/a', 'https://example.com/a'],
  ['localhost:3000', 'http://localhost:3000/'],
  [' 10.0.0.1 ', 'http://10.0.0.1/'],
])('reads %j as %s', (typed, url) => {
  expect(policy([]).admit(typed)).toBe(url);
});

test.each(['/etc/passwd', 'two words', 'http://'])('%j is no address', (typed) => {
  expect(() => policy([]).admit(typed)).toThrow('not a web address');
});
