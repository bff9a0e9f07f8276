import { expect, test } from 'vitest';
import { maskSecrets } from './secrets.ts';

const SECRET = 'p"ss wörd&1';

test.each([
  SECRET,
  JSON.stringify({ a: SECRET }),
  `${new URLSearchParams({ a: SECRET })}`,
  encodeURIComponent(SECRET),
])('hides a known password in %s', (text) => {
  expect(maskSecrets(text, [SECRET])).not.toContain('rd');
});

test.each([
  ['user=ada&password=hush&next=1', 'user=ada&password=***&next=1'],
  ['{"user":"ada","newPassword": "hu\\"sh"}', '{"user":"ada","newPassword": "***"}'],
  ['name="pwd"\r\n\r\nhush\r\n--', 'name="pwd"\r\n\r\n***\r\n--'],
])('hides one that a person typed, by its name, in %j', (text, masked) => {
  expect(maskSecrets(text, [])).toBe(masked);
});
