// Key names, and the events that a US keyboard makes for them.

import { ActionError } from '../../../core/errors.ts';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  /** Its bit in a modifier mask. */
  modifier?: number;
  /** Whether typing it takes Shift. */
  shifted?: boolean;
}

export const ALT = 1;
export const CONTROL = 2;
export const META = 4;
export const SHIFT = 8;

const keys = new Map<string, Key>();
/** Named keys and codes, in lower case. */
const names = new Map<string, Key>();
const withShift = new Map<string, Key>();

function addNamed(key: string, keyCode: number, aliases: string[] = [], more: Partial<Key> = {}): void {
  const entry = { key, code: key, keyCode, ...more };
  for (const name of [key, entry.code, ...aliases]) names.set(name.toLowerCase(), entry);
}

function addPrintable(code: string, keyCode: number, [plain = '', shifted = '']: Iterable<string>): void {
  const lower = { key: plain, code, keyCode, text: plain };
  const upper = { key: shifted, code, keyCode, text: shifted, shifted: true };
  keys.set(plain, lower).set(shifted, upper);
  names.set(code.toLowerCase(), lower);
  withShift.set(plain, upper);
}

for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') {
  addPrintable(`Key${letter}`, letter.charCodeAt(0), letter.toLowerCase() + letter);
}
for (const [digit, symbol] of [...')!@#$%^&*('].entries())
  addPrintable(`Digit${digit}`, 48 + digit, digit + symbol);
addPrintable('Semicolon', 186, ';:');
addPrintable('Equal', 187, '=+');
addPrintable('Comma', 188, ',<');
addPrintable('Minus', 189, '-_');
addPrintable('Period', 190, '.>');
addPrintable('Slash', 191, '/?');
addPrintable('Backquote', 192, '`~');
addPrintable('BracketLeft', 219, '[{');
addPrintable('Backslash', 220, '\\|');
addPrintable('BracketRight', 221, ']}');
addPrintable('Quote', 222, `'"`);

for (let number = 1; number <= 24; number++) addNamed(`F${number}`, 111 + number);
for (const [index, way] of ['Left', 'Up', 'Right', 'Down'].entries())
  addNamed(`Arrow${way}`, 37 + index, [way]);
addNamed('Backspace', 8);
addNamed('Tab', 9);
addNamed('Enter', 13, ['Return', 'NumpadEnter', '\n', '\r'], { text: '\r' });
addNamed('CapsLock', 20);
addNamed('Escape', 27, ['Esc']);
addNamed(' ', 32, [], { code: 'Space', text: ' ' });
addNamed('PageUp', 33, ['PgUp']);
addNamed('PageDown', 34, ['PgDn']);
addNamed('End', 35);
addNamed('Home', 36);
addNamed('Insert', 45);
addNamed('Delete', 46, ['Del']);
addNamed('ContextMenu', 93);
addNamed('Shift', 16, [], { code: 'ShiftLeft', modifier: SHIFT });
addNamed('Alt', 18, ['Option'], { code: 'AltLeft', modifier: ALT });
const usual = (platform: boolean) => (platform ? ['ControlOrMeta'] : []);
const isMac = process.platform === 'darwin';
addNamed('Control', 17, ['Ctrl', ...usual(!isMac)], { code: 'ControlLeft', modifier: CONTROL });
addNamed('Meta', 91, ['Cmd', 'Command', 'Win', ...usual(isMac)], { code: 'MetaLeft', modifier: META });

/** Any character has a key, though one that the layout lacks has no code. */
export const keyForCharacter = (character: string): Key =>
  keys.get(character) ?? names.get(character) ?? { key: character, code: '', keyCode: 0, text: character };

/** The keys of a chord such as `Control+Shift+k`, in the order that they go down. */
export function parseChord(chord: string): Key[] {
  const parts = chord.length === 1 ? [chord] : chord.trim().split(/(?<=[^+\s])\s*\+\s*/);
  let held = 0;
  return parts.map((part) => {
    // "Control+A" means the A key, as it does in a menu.
    const name = held & ~SHIFT && /^[A-Z]$/.test(part) ? part.toLowerCase() : part;
    const key = [...name].length === 1 ? keyForCharacter(name) : names.get(name.toLowerCase());
    if (!key) {
      throw new ActionError('unknown_key', {
        message: `There is no key called ${JSON.stringify(part)}.`,
        next: 'Use a character or a name such as Enter, Escape, ArrowDown or F5, joined by + to Control, Shift, Alt or Meta. For text use type.',
      });
    }
    held |= key.modifier ?? 0;
    return (held & SHIFT && withShift.get(key.key)) || key;
  });
}

export const modifiersOf = (chord: Key[]) => chord.reduce((mask, key) => mask | (key.modifier ?? 0), 0);
