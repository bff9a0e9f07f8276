import { visitBrowser } from '../../../actions/browser/service.ts';
import type { Tab } from '../../../drivers/browser/tab.ts';
import { ownerCaller } from '../../../host/callers.ts';
import { findAction } from '../../../machine/find-action.ts';
import type { ConsoleSession } from '../console.ts';
import { handingOff } from './attach.ts';

const CONSOLE_AGENT = 'console';

/**
 * Opens a tab for the person. It is the tab of the agent that handed off, in that agent's profile; with no
 * handoff it is the owner's, and the next of the owner's agents carries on in it.
 */
export async function openTab({ host, origin }: ConsoleSession, address: string): Promise<Tab> {
  const own = { agent: CONSOLE_AGENT, via: 'cli', grant: { allow: ['*'], deny: [] } } as const;
  const caller =
    handingOff(host).findLast((asker) => host.groupsFor(asker).some(({ name }) => name === 'browser')) ??
    ownerCaller(host.folders, origin, own);
  const { visit } = await visitBrowser(host.local.personsContext(caller, findAction('browser', 'tab_new')));
  visit.rules.sites.admit(address);
  const tab = await visit.openTab();
  tab.lastUse = { agent: caller.agent, at: performance.now() };
  visit.account.agentLeft(CONSOLE_AGENT);
  return tab;
}
