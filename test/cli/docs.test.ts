import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referencePages } from '../../scripts/reference.ts';

const at = (path) => new URL(`../../${path}`, import.meta.url);

test.each(Object.entries(referencePages))('%s is what "npm run docs" makes', (path, text) => {
  expect(readFileSync(at(path), 'utf8')).toBe(text);
});

test('every link between the docs leads somewhere', () => {
  const pages = ['README.md', ...readdirSync(at('docs')).map((name) => `docs/${name}`)];
  const broken = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => {
      const prose = readFileSync(at(page), 'utf8').replace(/```.*?```|`[^`\n]*`/gs, '');
      return [...prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => new URL(target, at(page)));
    })
    .filter((target) => !existsSync(target));
  expect(broken.map(String)).toEqual([]);
});
