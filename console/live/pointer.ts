import type { MouseButton, Place } from '../../src/surfaces/console-api/live/messages.ts';
import { modifiersOf, NO_MODIFIERS } from './keyboard.ts';
import type { Link } from './link.ts';

const BUTTONS: MouseButton[] = ['left', 'middle', 'right'];
/** Pixels for each of the wheel's units: a pixel, a line, a page. */
const WHEEL_UNITS = [1, 40, 800];
/** A finger that moves less than this has not moved. */
const SLOP_PX = 8;
const LONG_PRESS_MS = 450;
const DOUBLE_TAP_MS = 350;

function placeOf(picture: HTMLElement, { clientX, clientY }: MouseEvent): Place {
  const { left, top, width, height } = picture.getBoundingClientRect();
  const within = (share: number) => Math.min(1, Math.max(0, share));
  return { x: within((clientX - left) / width), y: within((clientY - top) / height) };
}

export function forwardMouse(
  picture: HTMLElement,
  link: Link,
  onPress: () => void,
  signal: AbortSignal,
): void {
  const at = (event: MouseEvent) => ({ ...placeOf(picture, event), modifiers: modifiersOf(event, link) });
  // Mouse events, unlike pointer events, count clicks and report a second button.
  const forwardButton = (event: MouseEvent) => {
    event.preventDefault();
    const [type, button] = [event.type === 'mousedown' ? 'press' : 'lift', BUTTONS[event.button]] as const;
    if (type === 'press') onPress();
    if (button) link.send({ type, ...at(event), button, clicks: Math.min(event.detail || 1, 3) });
  };
  const options = { signal, passive: false };
  picture.addEventListener('mousedown', forwardButton, options);
  picture.addEventListener('mouseup', forwardButton, options);
  picture.addEventListener('contextmenu', (event) => event.preventDefault(), options);
  // A drag goes on, and ends, beyond the picture's edge.
  picture.addEventListener('pointerdown', ({ pointerId }) => picture.setPointerCapture(pointerId), options);
  picture.addEventListener(
    'pointermove',
    (event) => event.pointerType !== 'touch' && link.send({ type: 'move', ...at(event) }),
    options,
  );
  picture.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const unit = WHEEL_UNITS[event.deltaMode] ?? 1;
      link.send({
        type: 'wheel',
        ...at(event),
        dx: event.deltaX * unit,
        dy: event.deltaY * unit,
        touch: false,
      });
    },
    options,
  );
}

/** A tap clicks, a swipe scrolls, and a long press picks up what it then drags. Two fingers zoom the console. */
export function forwardTouch(picture: HTMLElement, link: Link, signal: AbortSignal): void {
  let touch: { start: PointerEvent; last: Place; is: 'tap' | 'swipe' | 'drag'; timer: number } | undefined;
  let lastTap: PointerEvent | undefined;
  const modifiers = NO_MODIFIERS;
  const isNear = (a: PointerEvent, b: PointerEvent, pixels: number) =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < pixels;
  const left = (type: 'press' | 'lift', place: Place, clicks = 1) =>
    link.send({ type, ...place, modifiers, button: 'left', clicks });

  function abandon(): void {
    clearTimeout(touch?.timer);
    if (touch?.is === 'drag') link.send({ type: 'release' });
    touch = undefined;
  }

  function begin(event: PointerEvent): void {
    if (event.pointerType !== 'touch') return;
    abandon();
    if (!event.isPrimary) return;
    const last = placeOf(picture, event);
    const pickUp = () => {
      if (touch) touch.is = 'drag';
      left('press', last);
    };
    touch = { start: event, last, is: 'tap', timer: window.setTimeout(pickUp, LONG_PRESS_MS) };
    link.send({ type: 'move', ...last, modifiers });
  }

  function move(event: PointerEvent): void {
    if (event.pointerId !== touch?.start.pointerId) return;
    if (touch.is === 'tap' && isNear(touch.start, event, SLOP_PX)) return;
    clearTimeout(touch.timer);
    const [from, to] = [touch.last, placeOf(picture, event)];
    touch.last = to;
    if (touch.is === 'drag') return void link.send({ type: 'move', ...to, modifiers });
    touch.is = 'swipe';
    link.send({
      type: 'wheel',
      ...placeOf(picture, touch.start),
      modifiers,
      dx: from.x - to.x,
      dy: from.y - to.y,
      touch: true,
    });
  }

  function end(event: PointerEvent): void {
    if (event.pointerId !== touch?.start.pointerId) return;
    const { is, last, timer } = touch;
    touch = undefined;
    clearTimeout(timer);
    if (is === 'drag') left('lift', last);
    if (is !== 'tap') return;
    const isSecond =
      lastTap && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && isNear(lastTap, event, SLOP_PX * 2);
    lastTap = isSecond ? undefined : event;
    for (const type of ['press', 'lift'] as const) left(type, last, isSecond ? 2 : 1);
  }

  // No mouse events follow, and the phone's keyboard stays as it is.
  picture.addEventListener('touchend', (event) => event.cancelable && event.preventDefault(), { signal });
  picture.addEventListener('pointerdown', begin, { signal });
  picture.addEventListener('pointermove', move, { signal });
  picture.addEventListener('pointerup', end, { signal });
  picture.addEventListener('pointercancel', abandon, { signal });
  signal.addEventListener('abort', abandon);
}
