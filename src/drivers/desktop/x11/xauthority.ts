import { hostname } from 'node:os';

const COOKIE_NAME = 'MIT-MAGIC-COOKIE-1';
const FAMILY_LOCAL = 256;
const FAMILY_WILD = 65535;

/** An entry is a family, then address, display number, name and data, each after its 16-bit length. */
function* entriesOf(file: Buffer) {
  for (let offset = 0; offset + 2 <= file.length; ) {
    const family = file.readUInt16BE(offset);
    const fields: string[] = [];
    for (offset += 2; fields.length < 4; ) {
      if (offset + 2 > file.length) return;
      const end = offset + 2 + file.readUInt16BE(offset);
      if (end > file.length) return;
      fields.push(file.toString('latin1', offset + 2, end));
      offset = end;
    }
    const [address, number, name = '', data = ''] = fields;
    yield { family, address, number, name, data };
  }
}

/** The `x11` package would read the host's own `XAUTHORITY`, but each caller names its own session. */
export function findCookie(file: Buffer, displayNumber: string): { name: string; data: string } {
  const fitting = [...entriesOf(file)].filter(
    ({ name, number }) => name === COOKIE_NAME && (number === '' || number === displayNumber),
  );
  const ours = fitting.find(
    ({ family, address }) => family === FAMILY_WILD || (family === FAMILY_LOCAL && address === hostname()),
  );
  // Laptops change their host name while a session runs.
  const { name = '', data = '' } = ours ?? fitting.find(({ family }) => family === FAMILY_LOCAL) ?? {};
  return { name, data };
}

/** An authority file whose one cookie holds for any display. */
export function authorityFile(cookie: Buffer): Buffer {
  const word = (value: number) => Buffer.from([value >> 8, value & 0xff]);
  const fields = ['', '', COOKIE_NAME, cookie].map((field) => Buffer.from(field));
  return Buffer.concat([word(FAMILY_WILD), ...fields.flatMap((field) => [word(field.length), field])]);
}
