// Where the browser may go.

import { ActionError } from '../../core/errors.ts';
import type { BrowserSettings } from '../../core/settings/browser.ts';

interface Site {
  host: string;
  port: string | undefined;
}

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** Pages that come from no site and reach nothing of the machine's. */
const SELF_CONTAINED = /^(about:(blank|srcdoc)($|[?#])|data:|blob:)/;

const hostOf = (url: URL) => url.hostname.replace(/\.$/, '');

function parseSite(entry: string): Site {
  const bare = entry.replace(/^(https?:\/\/)?(\*\.)?/i, '');
  const port = /:(\d+)\/?$/.exec(bare)?.[1];
  return { host: hostOf(new URL(`http://${bare}`)), port: port && String(Number(port)) };
}

function covers(site: Site, url: URL): boolean {
  const samePort = !site.port || site.port === (url.port || DEFAULT_PORTS[url.protocol]);
  return samePort && `.${hostOf(url)}`.endsWith(`.${site.host}`);
}

export class SitePolicy {
  private readonly allowed: Site[];
  private readonly denied: Site[];

  constructor(
    settings: Pick<BrowserSettings, 'allowed_sites' | 'denied_sites'>,
    /** Whether an address is one of this host's own listeners. Absent while it has none. */
    private readonly isGateway?: (url: URL) => boolean,
  ) {
    this.allowed = settings.allowed_sites.map(parseSite);
    this.denied = settings.denied_sites.map(parseSite);
  }

  /** Which requests must be checked as they leave. Checking costs each one a round trip. */
  get watches(): 'all' | 'pages' | undefined {
    if (this.allowed.length + this.denied.length > 0) return 'all';
    return this.isGateway && 'pages';
  }

  /** Why the address is out of bounds, if it is. */
  refusal(address: string): ActionError | undefined {
    if (SELF_CONTAINED.test(address)) return undefined;
    const url = new URL(address);
    const refuse = (code: string, message: string, next: string) => new ActionError(code, { message, next });
    if (!DEFAULT_PORTS[url.protocol]) {
      const next = 'Use an http or https address. For a file on this machine, use remote_files.';
      return refuse('url_refused', `The browser does not open ${url.protocol} addresses.`, next);
    }
    if (this.isGateway?.(url)) {
      return refuse(
        'url_refused',
        "An agent's browser cannot open handspan itself.",
        'Leave it to the person.',
      );
    }
    const listed = (sites: Site[]) => sites.some((site) => covers(site, url));
    const next = 'Do not retry: only the owner of this machine can change its site lists.';
    if (listed(this.denied))
      return refuse('site_denied', `${url.host} is denied by browser.denied_sites.`, next);
    if (this.allowed.length === 0 || listed(this.allowed)) return undefined;
    return refuse('site_denied', `${url.host} is denied: it is not in browser.allowed_sites.`, next);
  }

  /** The address that a person means by this text, if the browser may open it. */
  admit(typed: string): string {
    const text = typed.trim();
    const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i.test(text);
    const isLocal = /^(localhost|[\d.]+|\[.*\]|[^/]+:\d+)($|[/?#])/i.test(text);
    const address = hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`;
    if (!URL.canParse(address) || /^[/.~\\]/.test(text)) {
      throw new ActionError('invalid_url', {
        message: `${JSON.stringify(text.slice(0, 200))} is not a web address.`,
        next: 'Give a whole address, such as https://example.com/page.',
      });
    }
    const { href } = new URL(address);
    const refusal = this.refusal(href);
    if (refusal) throw refusal;
    return href;
  }
}
