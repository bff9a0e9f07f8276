// Only the Runtime domain reports uncaught errors, and pages can tell when it is on. So they go by the console.

declare const mark: string;

const { debug } = console;

addEventListener('error', ({ message }) => message && debug(mark, message));
addEventListener('unhandledrejection', ({ reason }) =>
  debug(
    mark,
    'Uncaught (in promise)',
    reason instanceof Error ? `${reason.name}: ${reason.message}` : reason,
  ),
);

export {};
