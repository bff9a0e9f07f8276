import { unlessGone } from '../cdp.ts';
import { type Report, shortTitle, shortUrl } from '../report.ts';
import type { Tab } from '../tab.ts';
import type { Visit } from '../visit.ts';

/** Asks the browser rather than the page, which may be busy or behind a dialog. */
async function titleOf({ browser, targetId }: Tab): Promise<string> {
  const answer = await browser.root.send('Target.getTargetInfo', { targetId }).catch(unlessGone);
  return answer ? shortTitle(browser.conceal(answer.targetInfo.title)) : '(unknown)';
}

export async function listTabs(visit: Visit) {
  const { activeTab, account, context } = visit;
  const tabs = await Promise.all(
    account.tabs.map(async (tab, index) => ({
      index,
      url: tab.loading.url,
      title: await titleOf(tab),
      active: tab === activeTab,
      tab: tab.id,
      profile: tab.browser.profile === 'default' ? undefined : tab.browser.profile,
    })),
  );
  if (JSON.stringify(tabs).length <= context.maxChars) return tabs;
  const share = Math.max(20, Math.floor(context.maxChars / tabs.length / 2) - 45);
  const cut = (text: string) => (text.length > share ? `${text.slice(0, share)}…` : text);
  return tabs.map((tab) => ({ ...tab, url: cut(shortUrl(tab.url)), title: cut(tab.title) }));
}

export function selectTab(visit: Visit, tab: Tab, snapshot: boolean): Promise<Report> {
  visit.account.activate(visit.context.caller.agent, tab);
  const message = `Selected tab ${tab.id} (index ${visit.account.tabs.indexOf(tab)})`;
  return visit.tell(tab, message, { snapshot, whole: true });
}

/** Returns how many remain. */
export async function closeTab({ account, context }: Visit, tab: Tab): Promise<number> {
  account.remove(tab, context.caller.agent);
  await tab.browser.closeTab(tab);
  return account.tabs.length;
}
