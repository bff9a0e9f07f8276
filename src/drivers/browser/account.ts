import { ActionError } from '../../core/errors.ts';
import type { Download } from './downloads.ts';
import { browserLimits } from './limits.ts';
import { type Tab, tabClosed } from './tab.ts';

/** What one credential has in the browser: its tabs, which of them each agent is on, and its downloads. */
export class Account {
  readonly tabs: Tab[] = [];
  readonly downloads: Download[] = [];
  /** Each agent's tabs, with the active one last. */
  private readonly trails = new Map<string, Tab[]>();
  /** The trails of agents that have left, for one that reconnects. */
  private left: Tab[][] = [];
  /** Why an agent's active tab went without its asking. */
  private readonly losses = new Map<string, string>();
  private tabCount = 0;
  private refCount = 0;

  /** One count for all tabs, so that a ref from one page can never name an element of another. */
  nextRef(): string {
    return `e${++this.refCount}`;
  }

  get isFull(): boolean {
    return this.tabs.length >= browserLimits.tabs;
  }

  /** Returns the tab's id. */
  add(tab: Tab): string {
    this.tabs.push(tab);
    return `t${++this.tabCount}`;
  }

  remove(tab: Tab, askedBy?: string): void {
    if (!this.tabs.includes(tab)) return;
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    const without = (trail: Tab[]) => trail.filter((other) => other !== tab);
    this.left = this.left.map(without).filter((trail) => trail.length > 0);
    for (const [agent, trail] of this.trails) {
      this.trails.set(agent, without(trail));
      if (trail.at(-1) !== tab || agent === askedBy) continue;
      const how = tab.browser.isOpen ? 'has been closed' : 'went when the browser closed';
      this.losses.set(agent, `Your tab ${tab.id} (${tab.loading.url.slice(0, 200)}) ${how}.`);
    }
  }

  addDownload(download: Download): void {
    if (this.downloads.push(download) > browserLimits.downloads) this.downloads.shift();
  }

  activate(agent: string, tab: Tab): void {
    const others = (trail: Tab[] = []) => trail.filter((other) => other !== tab);
    this.left = this.left.map(others).filter((trail) => trail.length > 0);
    this.trails.set(agent, [...others(this.trails.get(agent)), tab]);
    this.losses.delete(agent);
  }

  /** An agent that is new here carries on where the last one to leave was. It never gets a live agent's tab. */
  activeTab(agent: string): Tab | undefined {
    if (!this.trails.get(agent)?.length) {
      const inherited = this.left.pop()?.filter((tab) => !this.isHeld(tab));
      if (inherited) this.trails.set(agent, inherited);
    }
    return this.trails.get(agent)?.at(-1);
  }

  /** Throws once after a tab has gone, so that a step meant for it does not run in another. */
  requireNoLoss(agent: string): void {
    const loss = this.losses.get(agent);
    this.losses.delete(agent);
    if (loss) throw Object.assign(tabClosed(loss), { changed: false });
  }

  /** The agent knows that its tab has gone, or no longer cares. Returns whether one had. */
  forgetLoss(agent: string): boolean {
    return this.losses.delete(agent);
  }

  agentLeft(agent: string): void {
    const trail = this.trails.get(agent);
    if (trail?.length) this.left.push(trail);
    this.trails.delete(agent);
    this.losses.delete(agent);
  }

  find(which: string | number): Tab {
    const isIndex = typeof which === 'number' || /^\d+$/.test(which);
    const tab = isIndex ? this.tabs[Number(which)] : this.tabs.find(({ id }) => id === which);
    if (tab) return tab;
    throw new ActionError('no_such_tab', {
      message: isIndex ? `Tab index ${which} out of range` : `There is no tab ${which}.`,
      next: 'Call tabs_list to see the open tabs.',
    });
  }

  private isHeld(tab: Tab): boolean {
    return [...this.trails.values()].some((trail) => trail.includes(tab));
  }
}
