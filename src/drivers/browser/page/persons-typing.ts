// Follows what the person types during a takeover, so that it can be kept from agents afterwards.

import { drawnText } from './flat-tree.ts';
import { idOf } from './ids.ts';

/** The browser draws a drop-down's list in a window of its own, which the live view would not show. */
const LISTS_IN_PAGE =
  'select:is(:hover, :focus, :open), select:is(:hover, :focus, :open)::picker(select) { appearance: base-select }';

export const typedByPerson = new WeakSet<Element>();
let stop: (() => void) | undefined;

/** Passes `[element id, all its text]` to the binding after each edit. With no binding, stops. */
export function watchPerson(binding?: string): void {
  stop?.();
  stop = undefined;
  if (!binding) return;
  const report = (event: Event) => {
    const [field] = event.composedPath();
    // Ticking a box or choosing an option fires a plain event.
    if (!event.isTrusted || !(event instanceof InputEvent) || !(field instanceof Element)) return;
    typedByPerson.add(field);
    const text = 'value' in field ? String(field.value) : drawnText(field);
    Reflect.get(globalThis, binding)(JSON.stringify([idOf(field), text]));
  };
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(LISTS_IN_PAGE);
  document.adoptedStyleSheets.push(sheet);
  addEventListener('input', report, true);
  stop = () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
    removeEventListener('input', report, true);
  };
}
