import type { Connection } from './connection.ts';

/** The server's own keyboard for XTEST. It has a keymap of its own, so changing that spares the person's. */
const XTEST_KEYBOARD = 5;
/** The keyboard that clients see. */
export const CORE_KEYBOARD = 0x100;

const GET_MAP = 8;
const SET_MAP = 9;
const KEY_TYPES = 1;
const KEY_SYMS = 2;
const MODIFIER_MAP = 4;
/** The second of the four key types that every keymap has: Shift picks the second level. */
const TWO_LEVEL = 1;

/** Which level each combination of modifiers picks. */
export interface KeyType {
  mask: number;
  levels: Map<number, number>;
}

export interface KeyDefinition {
  keycode: number;
  /** By layout. */
  types: number[];
  /** The number of layouts in its low four bits. */
  groupInfo: number;
  /** Keysyms per layout. */
  width: number;
  keysyms: number[];
}

export interface Keymap {
  types: KeyType[];
  /** One for each keycode, in order. */
  keys: KeyDefinition[];
  /** The modifiers that a keycode sets. */
  modifiers: Map<number, number>;
}

export const keyWith = (keycode: number, plain: number, shifted: number): KeyDefinition => ({
  keycode,
  types: [TWO_LEVEL, 0, 0, 0],
  groupInfo: 1,
  width: 2,
  keysyms: [plain, shifted],
});

/** Sets which modifiers are locked, and drops any sticky key. */
export async function lockModifiers(x: Connection, modifiers: number): Promise<void> {
  (await x.extension('xkb')).LatchLockState(CORE_KEYBOARD, 0xff, modifiers, false, 0, 0xff, 0, false, 0);
}

/** XkbGetMap, which the `x11` package lacks. The core protocol's map loses key types and further layouts. */
export async function readKeymap(x: Connection, device = XTEST_KEYBOARD): Promise<Keymap> {
  const request = Buffer.alloc(28);
  request.set([(await x.extension('xkb')).majorOpcode, GET_MAP]);
  request.writeUInt16LE(device, 4);
  request.writeUInt16LE(KEY_TYPES | KEY_SYMS | MODIFIER_MAP, 6);
  // The reply comes without its first eight bytes.
  const reply = await x.raw(request, { hasReply: true });
  let offset = 32;
  const take = (length: number) => {
    offset += length;
    return reply.subarray(offset - length, offset);
  };
  const times = <T>(count: number, read: (index: number) => T) =>
    Array.from({ length: count }, (_, index) => read(index));

  const types = times(reply.readUInt8(7), (): KeyType => {
    const [mask = 0, , , , , entryCount = 0, hasPreserve] = take(8);
    const entries = times(entryCount, () => take(8)).filter(([active]) => active);
    if (hasPreserve) take(4 * entryCount);
    return { mask, levels: new Map(entries.map(([, modifiers = 0, level = 0]) => [modifiers, level])) };
  });
  const keys = times(reply.readUInt8(12), (index): KeyDefinition => {
    const head = take(8);
    return {
      keycode: reply.readUInt8(9) + index,
      types: [...head.subarray(0, 4)],
      groupInfo: head.readUInt8(4),
      width: head.readUInt8(5),
      keysyms: times(head.readUInt16LE(6), () => take(4).readUInt32LE()),
    };
  });
  const modifiers = new Map(
    times(reply.readUInt8(25), () => [take(1).readUInt8(), take(1).readUInt8()] as const),
  );
  return { types, keys, modifiers };
}

/**
 * Sets the keymap to `keymap` with these keys changed, in one XkbSetMap. Every client reloads its keyboard
 * after each change, so a request per key would stall the desktop for seconds.
 */
export async function writeKeymap(
  x: Connection,
  keymap: Keymap,
  changed: readonly KeyDefinition[],
): Promise<void> {
  const keys = keymap.keys.map((key) => changed.find(({ keycode }) => keycode === key.keycode) ?? key);
  const first = keys[0]?.keycode ?? 0;
  const head = Buffer.alloc(36);
  head.set([(await x.extension('xkb')).majorOpcode, SET_MAP]);
  head.writeUInt16LE(XTEST_KEYBOARD, 4);
  head.writeUInt16LE(KEY_SYMS, 6);
  head.set([first, first + keys.length - 1, 0, 0, first, keys.length], 10);
  head.writeUInt16LE(keys.flatMap((key) => key.keysyms).length, 16);
  const body = keys.map(({ types, groupInfo, width, keysyms }) => {
    const bytes = Buffer.alloc(8 + 4 * keysyms.length);
    bytes.set([...types, groupInfo, width, keysyms.length]);
    for (const [index, keysym] of keysyms.entries()) bytes.writeUInt32LE(keysym, 8 + 4 * index);
    return bytes;
  });
  await x.raw(Buffer.concat([head, ...body]), { hasReply: false });
}
