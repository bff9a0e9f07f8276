import type { Operation } from '../operation.ts';
import { type Key, keyForCharacter, parseChord, SHIFT } from './keys.ts';
import { holdsTyped, rejected, shown, unlessReplaced } from './read-back.ts';
import { isGiven, type Target, withElement } from './target.ts';

function keyEvent(
  op: Operation,
  direction: 'down' | 'up',
  { key, code, keyCode, text, shifted }: Key,
  held: number,
) {
  const types = direction === 'down' && !(held & ~SHIFT) ? text : undefined;
  return op.tab.session.send('Input.dispatchKeyEvent', {
    type: direction === 'up' ? 'keyUp' : types ? 'keyDown' : 'rawKeyDown',
    modifiers: held | (shifted ? SHIFT : 0),
    windowsVirtualKeyCode: keyCode,
    key,
    code,
    text: types,
  });
}

/** All the events are sent together, so that nothing can leave a key held. */
export async function pressChord(op: Operation, chord: Key[]): Promise<void> {
  let held = 0;
  const downs = chord.map((key) => {
    held |= key.modifier ?? 0;
    return keyEvent(op, 'down', key, held);
  });
  const ups = chord.toReversed().map((key) => {
    held &= ~(key.modifier ?? 0);
    return keyEvent(op, 'up', key, held);
  });
  op.changed = true;
  await Promise.all([...downs, ...ups]);
}

export async function pressKey(
  op: Operation,
  target: Target,
  name: string,
  outcome: () => string,
): Promise<void> {
  const chord = parseChord(name);
  if (isGiven(target))
    await withElement(op, target, ({ document, id }) => document.call('focusForKeys', id, false));
  op.outcome = outcome;
  await pressChord(op, chord);
}

/** Types key by key, into the target or else wherever the focus is. */
export async function typeText(
  op: Operation,
  target: Target,
  text: string,
  delayMs: number,
  outcome: () => string,
) {
  const into = isGiven(target) ? target : { selector: ':focus', timeout: 0 };
  const { document, id, secret } = await withElement(op, into, async (found) => ({
    ...found,
    ...(await found.document.call('focusForKeys', found.id, true)),
  }));
  if (secret) op.tab.secrets.add(text);
  const characters = [...text.replaceAll('\r\n', '\n')];

  for (const [index, character] of characters.entries()) {
    op.allow(delayMs);
    if (index > 0 && delayMs) await op.pause(delayMs);
    if (index === characters.length - 1) op.outcome = outcome;
    const key = keyForCharacter(character);
    op.changed = true;
    // The Tab key would leave the field, and a key event holds too little for an emoji.
    if (character === '\t' || character.length > 1)
      await op.tab.session.send('Input.insertText', { text: character });
    else await pressChord(op, [key]);
  }
  // Enter may rightly empty the field.
  const held = text.includes('\n') ? undefined : await document.call('readTyped', id).catch(unlessReplaced);
  if (held !== undefined && !holdsTyped(held, text))
    throw rejected(into, `did not take the text: it holds ${shown(held, secret)}`);
}
