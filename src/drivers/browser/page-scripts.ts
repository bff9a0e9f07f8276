import { readFileSync } from 'node:fs';

export type PageScript = 'reader' | 'timers' | 'other-programs' | 'selectors' | 'markdown' | 'uncaught';

const sources = new Map<PageScript, string>();

/** A script from `page/`, given the constants that it declares. */
export function pageScript(name: PageScript, constants: Record<string, string> = {}): string {
  const source = sources.get(name) ?? readFileSync(new URL(`${name}.page.js`, import.meta.url), 'utf8');
  sources.set(name, source);
  const values = JSON.stringify(Object.values(constants));
  return `((${Object.keys(constants).join()}) => {${source}\n})(...${values})`;
}
