import fc from 'fast-check';
import { expect, it } from 'vitest';
import { authorityFile, findCookie } from './xauthority.ts';

it('finds a cookie that is followed by the broken start of another', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 16, maxLength: 16 }), fc.nat(40), (bytes, kept) => {
      const file = authorityFile(Buffer.from(bytes));
      const { data } = findCookie(Buffer.concat([file, file.subarray(0, kept)]), '7');
      expect(Buffer.from(data, 'latin1')).toEqual(Buffer.from(bytes));
    }),
  );
});

it("picks this display's cookie, even under an old host name", () => {
  const entry = (number, data) => `\x01\0\0\x03old\0\x01${number}\0\x12MIT-MAGIC-COOKIE-1\0\x01${data}`;
  const file = Buffer.from(entry(0, 'a') + entry(1, 'b'), 'latin1');
  expect(['0', '1', '2'].map((number) => findCookie(file, number).data)).toEqual(['a', 'b', '']);
});
