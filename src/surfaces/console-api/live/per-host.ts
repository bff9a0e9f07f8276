import { browserService } from '../../../actions/browser/service.ts';
import type { Browsers } from '../../../drivers/browser/browsers.ts';
import type { Host } from '../../../host/host.ts';

/** For what all of a host's gateways and consoles share. It is made on first use. */
export function perHost<T>(make: (host: Host) => T): (host: Host) => T {
  const made = new WeakMap<Host, T>();
  return (host) => {
    const value = made.get(host) ?? make(host);
    made.set(host, value);
    return value;
  };
}

/** Resolves once something else has started the browser service. */
export const browsersOf = perHost(
  (host) =>
    new Promise<Browsers>((resolve) => {
      const check = () => {
        const browsers = host.running(browserService);
        if (!browsers) return;
        host.off('serviceStarted', check);
        resolve(browsers);
      };
      host.on('serviceStarted', check);
      check();
    }),
);

export const logFailure = (host: Host) => (err: unknown) => host.log.error({ err }, 'The live view failed');
