import { readFileSync } from 'node:fs';

export type PageScript = 'reader' | 'timers' | 'other-programs' | 'selectors' | 'markdown' | 'uncaught';

const sources = new Map<PageScript, string>();

/** A script from `page/`, as a function of the constants that such scripts declare. */
export function pageFunction(name: PageScript): string {
  const source = sources.get(name) ?? readFileSync(new URL(`${name}.page.js`, import.meta.url), 'utf8');
  sources.set(name, source);
  return `((timerChannel, readerName) => {${source}\n})`;
}
