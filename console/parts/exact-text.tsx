import './exact-text.css';
import type { ComponentChild } from 'preact';
import { useMemo } from 'preact/hooks';

// What draws nothing, passes for a space or reorders its neighbours. An emoji keeps its own variation selector.
const UNSEEN_RUN =
  /(?! |(?<=\p{Extended_Pictographic})\uFE0F)([\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])\1*/gu;

const SYMBOLS: Record<string, string> = { '\n': '↵', '\t': '⇥' };

function nameOf(character: string): string {
  const code = character.codePointAt(0)?.toString(16) ?? '';
  return SYMBOLS[character] ?? `U+${code.toUpperCase().padStart(4, '0')}`;
}

/** A run of one such character becomes one mark with a count, so that padding cannot push text out of sight. */
function reveal(text: string, isProse: boolean): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let shown = 0;
  for (const { 0: run, 1: character = '', index } of text.matchAll(UNSEEN_RUN)) {
    const isLayout = character in SYMBOLS;
    if (isProse && isLayout) continue;
    const count = run.length / character.length;
    const label = nameOf(character) + (count > 1 ? `×${count}` : '');
    parts.push(text.slice(shown, index), <span class={isLayout ? 'unseen layout' : 'unseen'}>{label}</span>);
    if (character === '\n') parts.push('\n');
    shown = index + run.length;
  }
  return [...parts, text.slice(shown)];
}

/** Text that a program will get: every character visible, in the order that the program reads them. */
export function ExactText({ text }: { text: string }) {
  return <span class="exact">{useMemo(() => reveal(text, false), [text])}</span>;
}

/** Words for the person, in any script, that can neither hide anything nor reorder what is around them. */
export function Prose({ text }: { text: string }) {
  return <bdi class="prose">{useMemo(() => reveal(text, true), [text])}</bdi>;
}
