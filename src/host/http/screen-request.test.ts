import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serveSettings } from '../../core/settings/serve.ts';
import { createScreen } from './screen-request.ts';

const screen = (settings, peer, headers = {}) =>
  createScreen(serveSettings.parse(settings), 'http')(peer, { host: 'localhost:7426', ...headers });

test('a range admits exactly its addresses, in IPv4-mapped form too', () => {
  const dotted = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join('.');
  const bits = fc.integer({ min: 0, max: 31 });
  fc.assert(
    fc.property(
      fc.integer(),
      bits,
      bits,
      fc.constantFrom('', '::ffff:'),
      (network, prefix, flipped, mapped) => {
        const peer = mapped + dotted(network ^ (1 << (31 - flipped)));
        const { status } = screen({ allowed_ips: [`${dotted(network)}/${prefix}`] }, peer);
        expect(status).toBe(flipped < prefix ? 403 : undefined);
      },
    ),
  );
});

test('forwarded headers count only from a configured proxy, and only its own hop', () => {
  const settings = {
    allowed_ips: ['192.0.2.1'],
    trusted_proxies: ['127.0.0.1'],
    allowed_hosts: ['hands.example'],
  };
  const from = (chain) => ({
    'x-forwarded-for': chain,
    'x-forwarded-host': 'hands.example',
    'x-forwarded-proto': 'https',
  });
  expect(screen(settings, '127.0.0.1', from('192.0.2.1'))).toMatchObject({
    address: '192.0.2.1',
    baseUrl: 'https://hands.example',
  });
  expect(screen(settings, '127.0.0.1', from('192.0.2.1, 192.0.2.2')).status).toBe(403);
  expect(screen(settings, '127.0.0.2', from('192.0.2.1')).status).toBe(403);
  expect(screen(settings, '192.0.2.1', from('192.0.2.2')).baseUrl).toBe('http://localhost:7426');
});

test.each([
  ['LOCALHOST', undefined],
  ['[::1]:7426', undefined],
  ['a.hands.example:443', undefined],
  ['evilhands.example', 421],
  ['localhost.evil.example', 421],
  ['evil.example@localhost', 421],
  ['localhost/x', 421],
  ['192.0.2.1', 421],
  ['', 421],
])('Host %j gives %s', (host, status) => {
  expect(screen({ allowed_hosts: ['*.Hands.example'] }, '127.0.0.1', { host }).status).toBe(status);
});

test.each(['null', 'http://localhost:3000', 'https://localhost:7426', ''])(
  'Origin %j is refused',
  (origin) => {
    expect(screen({}, '127.0.0.1', { origin }).status).toBe(403);
  },
);
