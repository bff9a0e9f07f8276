// The browser's own controls, for the person: the address bar, history and dialogs.

import { ActionError } from '../../../core/errors.ts';
import { unlessGone } from '../../browser/cdp.ts';
import type { Tab } from '../../browser/tab.ts';

export async function goTo({ session, rules }: Tab, typed: string): Promise<void> {
  const url = rules.sites.admit(typed);
  const { errorText } = (await session.send('Page.navigate', { url }).catch(unlessGone)) ?? {};
  // A download is aborted too, and so is a page that the person has left for another.
  if (errorText && errorText !== 'net::ERR_ABORTED')
    throw new ActionError('navigation_failed', { message: `The page could not be loaded: ${errorText}` });
}

export async function travel({ session }: Tab, way: 'back' | 'forward' | 'reload'): Promise<void> {
  if (way === 'reload') return session.post('Page.reload', {});
  const history = await session.send('Page.getNavigationHistory').catch(unlessGone);
  const entry = history?.entries[history.currentIndex + (way === 'back' ? -1 : 1)];
  if (!entry) throw new ActionError('no_history', { message: `This tab has no page to go ${way} to.` });
  session.post('Page.navigateToHistoryEntry', { entryId: entry.id });
}

export function answerDialog({ session }: Tab, accept: boolean, promptText: string): void {
  session.post('Page.handleJavaScriptDialog', { accept, promptText });
}

/** By target. It asks the browsers and not the pages, which may be busy. */
export async function titlesOf(tabs: Tab[]): Promise<Map<string, string>> {
  const browsers = [...new Set(tabs.map((tab) => tab.browser))];
  const answers = await Promise.all(
    browsers.map(({ root }) => root.send('Target.getTargets', {}).catch(unlessGone)),
  );
  return new Map(
    answers.flatMap((answer) => answer?.targetInfos ?? []).map(({ targetId, title }) => [targetId, title]),
  );
}
