import type { Environment } from '../../../core/caller.ts';
import { defineService, type Lifetime } from '../../../core/service.ts';
import type { Session } from './session.ts';

export interface PrivateDesktop extends Lifetime {
  /** The variables that put a program on the private desktop. Starts it, or starts it again if it has died. */
  variables(): Promise<Environment>;
}

/** A desktop of handspan's own, for a Linux machine with no display or a person who keeps theirs. */
export const privateDesktop = defineService<PrivateDesktop>(async ({ config, env }) => {
  const { startSession } = await import('./session.ts');
  const { private_width: width, private_height: height } = config.desktop;
  let latest: Promise<Session | undefined> = Promise.resolve(undefined);
  return {
    async variables() {
      const running = latest.then((session) =>
        session?.isRunning() ? session : startSession({ width, height, env }),
      );
      latest = running.catch(() => undefined);
      return (await running).variables;
    },
    close: async () => (await latest)?.stop(),
  };
});
