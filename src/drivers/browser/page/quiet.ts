// Tells when a page has finished reacting.

import { leadsToProgram } from './program-links.ts';

/** The event through which the timer hook, in the page's own world, is reached. */
declare const timerChannel: string;

/** Animating these moves nothing and hides nothing. */
const COSMETIC =
  /color|shadow|outline|^(background|border|fill|stroke|filter|text|offset|computedOffset|easing|composite)/i;
/** A frame that is out of sight is never drawn. */
const LONGEST_FRAME_MS = 100;

/** What the page has asked the browser for, of which the protocol says nothing until later, or at all. */
let asked: { downloads: number; program?: string } = { downloads: 0 };
let earlier = new WeakSet<Animation>();

navigation.addEventListener('navigate', (event) => {
  if (leadsToProgram(event)) asked.program = event.destination.url.replace(/:.*/s, ':');
  else if (event.downloadRequest !== null) asked.downloads++;
});

const askHook = (detail: 'begin' | 'pending' | 'observing') =>
  !dispatchEvent(new CustomEvent(timerChannel, { detail, cancelable: true }));

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** Whether the action has had a plain effect, on the DOM or on a field. Loading counts as one. */
let answered = true;
let scrolledFrom = '0,0';

const scrollPosition = () => `${scrollX},${scrollY}`;

const firstChange = new MutationObserver(() => noteAnswer());

function noteAnswer(): void {
  answered = true;
  firstChange.disconnect();
}

addEventListener('input', noteAnswer, { capture: true });

/** Scroll handlers run only in the next frame. */
export function noteScroll(): void {
  scrolledFrom = '';
}

/** From here on, what the page starts counts as a reaction. */
export function beginWatching(): void {
  asked = { downloads: 0 };
  earlier = new WeakSet(document.getAnimations());
  answered = false;
  scrolledFrom = scrollPosition();
  firstChange.observe(document, EVERYTHING);
  askHook('begin');
}

/**
 * Waiting for a frame costs up to 17 ms. It is needed if some of the page's code runs only then, and is worth
 * it if the page has shown no reaction yet, which may be on its way from a worker or a database.
 */
function needsFrame(): boolean {
  if (askHook('pending')) return true;
  if (window !== top) return false;
  const awaitsFocus =
    document.activeElement === document.body && document.querySelector('[autofocus]') !== null;
  return (
    !answered || awaitsFocus || window.length > 0 || scrolledFrom !== scrollPosition() || askHook('observing')
  );
}

function isAnimating(withinMs: number): boolean {
  return document.getAnimations().some((animation) => {
    const { effect, playState, currentTime } = animation;
    if (playState !== 'running' || earlier.has(animation) || !(effect instanceof KeyframeEffect))
      return false;
    const endsSoon = Number(effect.getComputedTiming().endTime) - Number(currentTime) < withinMs;
    return (
      endsSoon && effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => !COSMETIC.test(key)))
    );
  });
}

export const nextFrame = () =>
  new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, LONGEST_FRAME_MS);
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  });

/** Runs only once the page has no task waiting. React renders in many short ones, and changes nothing until the last. */
const nextLull = () => scheduler.postTask(() => {}, { priority: 'background' });

/** Resolves once the DOM has stopped changing and no short timer or animation is left. */
export async function untilQuiet(budgetMs: number): Promise<{ quiet: boolean } & typeof asked> {
  const deadline = performance.now() + budgetMs;
  let changed = false;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, EVERYTHING);
  const isBusy = () => askHook('pending') || isAnimating(deadline - performance.now());
  let quiet = false;
  for (let turn = 0; !quiet && performance.now() < deadline; turn++) {
    const framed = turn > 1 || needsFrame();
    if (framed) await nextFrame();
    changed = false;
    await nextLull();
    quiet = !changed && !isBusy() && (framed || !needsFrame());
  }
  observer.disconnect();
  const result = { quiet, ...asked };
  asked = { downloads: 0 };
  return result;
}
