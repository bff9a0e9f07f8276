import type { MaxTextChars, Modifiers } from '../../src/surfaces/console-api/live/messages.ts';
import type { Link } from './link.ts';

const MAX_TEXT_CHARS: MaxTextChars = 100_000;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
/** The key code of a key that an input method has taken. */
const COMPOSING = 229;

export const NO_MODIFIERS: Modifiers = { alt: false, ctrl: false, meta: false, shift: false };
const CONTROL = { key: 'Control', code: 'ControlLeft', keyCode: 17 };

const commandIsControl = (link: Link) => IS_APPLE && !link.view.value?.usesCommand;

export function modifiersOf(
  { altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent,
  link: Link,
): Modifiers {
  const swaps = commandIsControl(link);
  return { alt: altKey, ctrl: ctrlKey || (swaps && metaKey), meta: metaKey && !swaps, shift: shiftKey };
}

/** Returns whether it was sent. */
export function sendText(link: Link, text: string): boolean {
  if (text.length <= MAX_TEXT_CHARS) return link.send({ type: 'text', text });
  link.complain(`Nothing was sent: the most at once is ${MAX_TEXT_CHARS.toLocaleString('en')} characters.`);
  return false;
}

export function tapKey(link: Link, key: string, keyCode: number, modifiers = NO_MODIFIERS, code = key): void {
  link.send({ type: 'key', down: true, key, code, keyCode, modifiers });
  link.send({ type: 'key', down: false, key, code, keyCode, modifiers });
}

/** The letter of a shortcut, which on a Cyrillic or Greek layout is the one at that place on a Latin keyboard. */
function shortcutOf({ ctrlKey, metaKey, altKey, key, code }: KeyboardEvent): string | undefined {
  if ((!ctrlKey && !metaKey) || altKey) return undefined;
  return (/^[ -~]$/.test(key) ? key : /^Key(.)$/.exec(code)?.[1])?.toLowerCase();
}

/** Sends on the keys pressed in `sink`, and what is pasted there. Shift+Esc calls `leave`. */
export function forwardKeyboard(sink: HTMLElement, link: Link, leave: () => void, signal: AbortSignal): void {
  /** After a copy over there, that clipboard is the one that the person means. */
  let copiedThere = false;

  function paste(text: string | undefined): void {
    if (text) sendText(link, text);
    else link.complain('Nothing was pasted: your clipboard holds no text.');
  }

  function forward(event: KeyboardEvent): void {
    const down = event.type === 'keydown';
    if (event.isComposing || event.keyCode === COMPOSING || /^(Dead|Process|Unidentified|)$/.test(event.key))
      return;
    const shortcut = shortcutOf(event);
    const pastes = shortcut === 'v' || (event.shiftKey && event.key === 'Insert');
    if (pastes && !copiedThere) {
      // Only Apple's systems paste on ⌘V by themselves, but Apple's keyboards are used elsewhere too.
      if (down && event.metaKey && !IS_APPLE)
        navigator.clipboard
          ?.readText()
          .then(paste, () => link.complain('Your browser kept its clipboard back. Paste with Ctrl+V.'));
      return;
    }
    event.preventDefault();
    if (down && event.shiftKey && event.key === 'Escape') {
      leave();
      return;
    }
    if (shortcut === 'c' || shortcut === 'x') copiedThere = true;

    const { code, keyCode } = event;
    const isCharacter = [...event.key].length === 1;
    const key = shortcut && !/^[ -~]$/.test(event.key) ? shortcut : event.key;
    const modifiers = modifiersOf(event, link);
    // AltGr, which Windows reports as Ctrl+Alt, and a Mac's Option only choose the character.
    const choosesCharacter =
      event.getModifierState('AltGraph') || (IS_APPLE && !modifiers.ctrl && isCharacter);
    if (choosesCharacter) Object.assign(modifiers, { alt: false, ctrl: false });
    if (key === 'Meta' && commandIsControl(link)) link.send({ type: 'key', down, ...CONTROL, modifiers });
    // A Mac reports no release for a key that is pressed with ⌘.
    else if (down && IS_APPLE && event.metaKey && key !== 'Meta' && key !== 'Shift')
      tapKey(link, key, keyCode, modifiers, code);
    else link.send({ type: 'key', down, key, code, keyCode, modifiers });
  }

  const options = { signal };
  sink.addEventListener('keydown', forward, options);
  sink.addEventListener('keyup', forward, options);
  // It is fired at the selection, which a canvas cannot hold.
  document.addEventListener(
    'paste',
    (event) => {
      if (document.activeElement !== sink) return;
      event.preventDefault();
      paste(event.clipboardData?.getData('text/plain'));
    },
    options,
  );
  sink.addEventListener(
    'blur',
    () => {
      copiedThere = false;
      link.send({ type: 'release' });
    },
    options,
  );
}
