import { pageScript } from '../../browser/page-scripts.ts';
import { maskSecrets } from '../../browser/steps/secrets.ts';
import type { Tab } from '../../browser/tab.ts';

export type Happening = 'navigation' | 'error';

const MAX_CHARS = 10_000;

/**
 * Reports a tab's navigations and the errors on its console, for as long as it lives. `word` gives the text,
 * with passwords masked.
 */
export function watchHappenings(tab: Tab, report: (kind: Happening, word: () => string) => void): void {
  const { session, targetId, browser, loading } = tab;
  const mark = tab.frames.timerChannel;
  const tell = (kind: Happening, text: string) =>
    report(kind, () => maskSecrets(text.slice(0, MAX_CHARS), [...tab.secrets, ...browser.typedByPerson]));

  let place = '';
  function moved(isNewDocument: boolean): void {
    const before = place;
    place = loading.address.replace(/[?#].*/, '');
    if (place === 'about:blank' || (!isNewDocument && place === before)) return;
    if (loading.failed) tell('error', `Could not load ${place}`);
    else tell('navigation', place);
  }
  session.on('Page.frameNavigated', ({ frame }) => frame.id === targetId && moved(true));
  session.on('Page.navigatedWithinDocument', ({ frameId }) => frameId === targetId && moved(false));
  // Unlike Runtime, the Console domain sends plain text and runs nothing of the page's to make it.
  session.on('Console.messageAdded', ({ message: { level, text } }) => {
    if (text.startsWith(mark)) tell('error', text.slice(mark.length).trim());
    else if (level === 'error') tell('error', text);
  });
  session.post('Console.enable');
  session.post('Page.addScriptToEvaluateOnNewDocument', {
    source: pageScript('uncaught', { mark }),
    runImmediately: true,
  });
}
