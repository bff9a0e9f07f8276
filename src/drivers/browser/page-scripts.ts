import { readFileSync } from 'node:fs';

export type PageScript = 'reader' | 'timers' | 'other-programs' | 'selectors' | 'markdown' | 'uncaught';

const sources = new Map<PageScript, string>();

/** A script from `page/`, as a function of the constants that it declares. */
export function pageFunction(name: PageScript, constants: string[]): string {
  const source = sources.get(name) ?? readFileSync(new URL(`${name}.page.js`, import.meta.url), 'utf8');
  sources.set(name, source);
  return `((${constants.join()}) => {${source}\n})`;
}

export const pageScript = (name: PageScript, constants: Record<string, string> = {}) =>
  `${pageFunction(name, Object.keys(constants))}(...${JSON.stringify(Object.values(constants))})`;
