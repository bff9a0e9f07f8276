import { ActionError } from '../../../core/errors.ts';
import type { KeyInput } from '../../../core/live.ts';
import { type Key, type KeyName, parseKeys } from '../../desktop/keys.ts';

/** A viewer's keys already carry the effect of its locks, so passing those on would apply them twice. */
const NOT_TAPPED = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Fn)$/;

export interface Stroke {
  held: KeyName[];
  /** Absent for a modifier by itself, and for a key that no desktop has. */
  key?: Key;
}

export function heldKeys({ alt, ctrl, meta, shift }: KeyInput['modifiers']): KeyName[] {
  const states = [
    ['ctrl', ctrl],
    ['alt', alt],
    ['win', meta],
    ['shift', shift],
  ] as const;
  return states.flatMap(([name, isDown]) => (isDown ? [name] : []));
}

/** What a key of the viewer's means on a desktop whose layout may be another. */
export function strokeOf({ key, down, modifiers }: KeyInput): Stroke {
  const held = heldKeys(modifiers);
  if (!down || NOT_TAPPED.test(key)) return { held };
  if ([...key].length === 1) {
    const isChord = modifiers.ctrl || modifiers.alt || modifiers.meta;
    if (key === ' ' || (isChord && /^[a-z]$/i.test(key)))
      return { held, key: { character: key.toLowerCase() } };
    // The viewer's Shift+7 may be a slash. The desktop's layout decides whether a slash takes Shift there.
    return { held: held.filter((name) => name !== 'shift'), key: { character: key } };
  }
  try {
    return { held, key: parseKeys(key)[0] };
  } catch (error) {
    if (error instanceof ActionError) return { held };
    throw error;
  }
}
