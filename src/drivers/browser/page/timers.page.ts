// Runs in the page's own world, and counts the short timers that an action sets off.
// It defines no global, and answers through an event whose name pages cannot guess.

declare const timerChannel: string;

const SHORT_MS = 1000;
const { apply } = Reflect;
const afterTask = queueMicrotask.bind(window);
const timers = new Set<number>();
const frames = new Set<number>();

/** True within a callback that no action caused, so that a polling loop never counts. */
let inBackground = false;
/** Counts actions. The page's own loading is the first, number 0. */
let action = 0;

type Schedule = 'setTimeout' | 'setInterval' | 'requestAnimationFrame';
type Cancel = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame';

function watch(schedule: Schedule, cancel: Cancel, pending: Set<number>): void {
  const repeats = schedule === 'setInterval';
  const scheduling = new Proxy(window[schedule], {
    apply(native, self, args) {
      const [callback, delay] = args;
      if (typeof callback !== 'function') return apply(native, self, args);
      const isClock = repeats && action === 0;
      const caused = !inBackground && !isClock && !(delay >= SHORT_MS);
      const cause = caused ? action : -1;
      args[0] = function (this: unknown, ...given: unknown[]) {
        if (!repeats) pending.delete(id);
        inBackground = cause !== action;
        try {
          return apply(callback, this, given);
        } finally {
          // Later than the continuation of an `await` on this timer, which belongs to the same loop.
          afterTask(() => {
            inBackground = false;
          });
        }
      };
      const id: number = apply(native, self, args);
      if (caused) pending.add(id);
      return id;
    },
  });
  const cancelling = new Proxy(window[cancel], {
    apply(native, self, args) {
      pending.delete(args[0]);
      return apply(native, self, args);
    },
  });
  Object.assign(window, { [schedule]: scheduling, [cancel]: cancelling });
}

watch('setTimeout', 'clearTimeout', timers);
watch('setInterval', 'clearInterval', timers);
watch('requestAnimationFrame', 'cancelAnimationFrame', frames);

/** An observer's callback is a timer that any change of layout can set off, for the next frame. */
let observing = false;

for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
  prototype.observe = new Proxy(prototype.observe, {
    apply(native, self, args) {
      observing = true;
      return apply(native, self, args);
    },
  });
}

addEventListener(timerChannel, (event) => {
  const { detail } = event as CustomEvent;
  if (detail === 'begin') {
    action++;
    timers.clear();
    frames.clear();
  } else if (detail === 'observing' ? observing : timers.size + frames.size > 0) event.preventDefault();
});

export {};
