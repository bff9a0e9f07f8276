// A list's JSON is a bare array, which has no place for a word about what was left out.
import { type Block, json, text } from '../core/content.ts';

/** Room for a note beside a result. */
export const NOTE_CHARS = 300;

const notes = new WeakMap<object, string>();

export function listed<T>(rows: T[], note: string | undefined): T[] {
  if (note) notes.set(rows, note);
  return rows;
}

export function renderListed(rows: unknown[]): Block[] {
  const note = notes.get(rows);
  return note ? [json(rows), text(note)] : [json(rows)];
}

/** The leading rows whose JSON fits the bound, and at least one, so that paging always advances. */
export function fitting<T>(rows: T[], maxChars: number): T[] {
  let room = maxChars - NOTE_CHARS;
  if (JSON.stringify(rows).length <= room) return rows;
  const over = rows.findIndex((row) => {
    room -= JSON.stringify(row).length + 1;
    return room < 0;
  });
  return over < 0 ? rows : rows.slice(0, Math.max(1, over));
}
