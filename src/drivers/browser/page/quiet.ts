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

const askHook = (detail: string) =>
  !dispatchEvent(new CustomEvent(timerChannel, { detail, cancelable: true }));

/** From here on, what the page starts counts as a reaction. */
export function beginWatching(): void {
  asked = { downloads: 0 };
  earlier = new WeakSet(document.getAnimations());
  askHook('begin');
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

/** Runs after every task that is already waiting. */
const nextTask = () => scheduler.postTask(() => {}, { priority: 'user-visible' });

/**
 * Resolves once a frame has passed, in which scroll handlers and observers run, with no change to the DOM
 * after it and no short timer or animation left.
 */
export async function untilQuiet(budgetMs: number): Promise<{ quiet: boolean } & typeof asked> {
  const deadline = performance.now() + budgetMs;
  let changed = false;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  let quiet = false;
  while (!quiet && performance.now() < deadline) {
    if (window === top || askHook('pending')) await nextFrame();
    changed = false;
    await nextTask();
    await nextTask();
    quiet = !changed && !askHook('pending') && !isAnimating(deadline - performance.now());
  }
  observer.disconnect();
  const result = { quiet, ...asked };
  asked = { downloads: 0 };
  return result;
}
