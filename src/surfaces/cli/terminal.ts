import { ActionError, messageOf } from '../../core/errors.ts';

/** Shows control and bidi characters as escapes, so that text from a page or a file cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter);
}

const escapeCharacter = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A value as JSON on one line, with every invisible character spelt out: what is shown is what is there. */
export const literal = (value: unknown) =>
  JSON.stringify(value).replace(/(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, (found) =>
    found.split('').map(escapeCharacter).join(''),
  );

export const print = (text: string) => console.log(printable(text));

/** The escapes that `printable` adds are JSON's own, so the value is unchanged. */
export const printJson = (value: unknown) => print(JSON.stringify(value));

export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\r\n\t]/g, escapeCharacter)));
  const widths: number[] = [];
  for (const row of cells)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  for (const row of cells) {
    const padded = row.map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell));
    console.log(padded.join('  ').trimEnd());
  }
}

export function printError(error: unknown): void {
  const next = error instanceof ActionError && error.next ? `\n${error.next}` : '';
  console.error(printable(`handspan: ${messageOf(error)}${next}`));
}
