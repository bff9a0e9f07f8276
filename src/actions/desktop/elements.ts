import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { text, untrusted } from '../../core/content.ts';
import { ActionError } from '../../core/errors.ts';
import type { UiElement, WindowInfo } from '../../drivers/desktop/driver.ts';
import { centre, overlap, type Point } from '../../drivers/desktop/geometry.ts';
import { desktopLimits } from '../../drivers/desktop/limits.ts';
import { findElement, type Target } from './element-lookup.ts';
import { expectChanges, renderOutcome, sendInput } from './input.ts';
import { button, elementTarget, screenshot } from './parameters.ts';
import { reach, withButton } from './pointing.ts';
import { type Seat, takeSeat } from './seat.ts';
import { bringToFront, oneLine } from './window-lookup.ts';

const labelOf = ({ name, role }: UiElement) => oneLine(name) || role;

function requireEnabled(element: UiElement): void {
  if (!element.states.includes('disabled')) return;
  throw new ActionError('element_disabled', {
    message: `${labelOf(element)} is disabled.`,
    next: 'Do first whatever enables it.',
  });
}

/** The middle of the part that is on a display. */
async function clickPoint({ driver }: Seat, element: UiElement): Promise<Point> {
  const { bounds } = element;
  const [visible] = (await driver.screen.displays()).flatMap(
    (display) => (bounds && overlap(display, bounds)) ?? [],
  );
  if (visible) return centre(visible);
  throw new ActionError('element_offscreen', {
    message: `${labelOf(element)} is not on screen.`,
    next: 'Open its menu or tab, scroll to it, or maximize the window.',
  });
}

function holds(found: WindowInfo | undefined, { window, element }: Target): boolean {
  if (found?.id === window.id) return true;
  return element.inPopup && found?.popup === true && found.application === window.application;
}

export const clickElement = defineAction({
  group: 'desktop',
  name: 'click_element',
  description: "Bring an element's window to the front and click the element with the pointer.",
  input: z.object({
    ...elementTarget,
    button,
    clicks: z.int().min(1).max(3).default(1).describe('2 for a double click'),
    screenshot,
  }),
  effect: 'change',
  run: (input, context) =>
    sendInput(context, input, async (seat) => {
      let target = await findElement(seat, input);
      requireEnabled(target.element);
      if (!target.element.inPopup) {
        const window = await bringToFront(seat, target.window);
        target = { window, element: await seat.driver.elements.refresh(window, target.element) };
      }
      const at = await clickPoint(seat, target.element);
      await reach(seat, at, (found) => holds(found, target));
      for (let click = 0; click < input.clicks; click++) await withButton(seat, input.button);
      return { message: `Clicked element: ${labelOf(target.element)}`, at };
    }),
  render: renderOutcome,
  audit: (input) => input,
});

export const getElementText = defineAction({
  group: 'desktop',
  name: 'get_element_text',
  description:
    "Read all of an element's text, or else its name. A password field says only whether it is filled.",
  input: z.object(elementTarget),
  effect: 'read',
  async run(input, context) {
    const seat = await takeSeat(context);
    const { element } = await findElement(seat, input);
    if (element.states.includes('password'))
      return `(password, ${element.states.includes('filled') ? 'filled' : 'empty'})`;
    const own = await seat.driver.elements.text(element);
    // An empty field is empty: its name would pass for its text.
    return own || (element.value === undefined ? element.name : '');
  },
  render: (words) => (words ? untrusted(words) : text('The element has no text.')),
  audit: (input) => input,
});

export const setElementText = defineAction({
  group: 'desktop',
  name: 'set_element_text',
  description: "Replace a field's text or a slider's number, and read it back.",
  input: z.object({
    text: z.string().max(desktopLimits.typedChars).describe('The new text; empty clears the field'),
    ...elementTarget,
    screenshot,
  }),
  effect: 'change',
  run: (input, context) =>
    sendInput(context, input, async (seat) => {
      const { window, element } = await findElement(seat, input);
      requireEnabled(element);
      if (element.states.includes('readonly')) {
        throw new ActionError('element_readonly', { message: `${labelOf(element)} is read-only.` });
      }
      if (/[\0\p{Cs}]/u.test(input.text)) {
        throw new ActionError('cannot_type', {
          message: 'The text holds a NUL or half of a character.',
          next: 'Remove it.',
        });
      }
      expectChanges(seat, window);
      if (await seat.driver.elements.setText(element, input.text)) {
        return { message: `Set ${labelOf(element)} to ${[...input.text].length} characters` };
      }
      const now = await seat.driver.elements.refresh(window, element);
      throw new ActionError('text_not_set', {
        message: `${labelOf(element)} did not take that text as given.`,
        next: 'Use click_element, then type_text.',
        changed: element.states.includes('password') ? 'unknown' : now.value !== element.value,
        details: { now: now.value },
      });
    }),
  render: renderOutcome,
  audit: ({ text: words, ...target }) => ({ ...target, characters: words.length }),
});
