// Waits for the page's real reaction to an action.

import { unlessGone } from './cdp.ts';
import { browserLimits } from './limits.ts';
import type { Operation } from './operation.ts';
import type { Tab } from './tab.ts';

const { settleMs, pageLoadMs, downloadMs } = browserLimits;

/** How long a new tab may take to show where it is going. */
const POPUP_MS = 3000;

/** From here on, what the page starts counts as a reaction. */
export async function beginWatching(op: Operation): Promise<void> {
  const { tab } = op;
  await tab.frames.main.document();
  tab.traffic.beginWatching();
  tab.expectedDownloads = tab.news.downloads.length;
  tab.chooser = tab.refused = undefined;
  const documents = tab.frames.openDocuments();
  await op.within(Promise.all(documents.map((one) => one.call('beginWatching').catch(unlessGone))), settleMs);
}

/** Returns whether the pages went quiet. A document that goes meanwhile has not. */
async function quietDocuments(op: Operation, ms: number): Promise<boolean> {
  const { tab } = op;
  const ask = async () => {
    const documents = new Set([await tab.frames.main.document(), ...tab.frames.openDocuments()]);
    const answers = await Promise.all(
      [...documents].map((one) => one.call('untilQuiet', ms).catch(unlessGone)),
    );
    for (const answer of answers) {
      tab.expectedDownloads += answer?.downloads ?? 0;
      if (answer?.program)
        op.notes.push(
          `A ${answer.program.slice(0, 30)} link was not followed: it would start another program.`,
        );
    }
    return answers.every((answer) => answer?.quiet);
  };
  const isLeaving = () => tab.loading.reached('started') && !tab.loading.reached('commit');
  return (await op.within(ask().catch(unlessGone), ms, isLeaving)) ?? false;
}

async function untilQuiet(op: Operation): Promise<void> {
  const { loading, traffic } = op.tab;
  const loadDeadline = performance.now() + pageLoadMs;
  let deadline = performance.now() + settleMs;
  const left = () => deadline - performance.now();
  let moves = op.startMoves;
  while (left() > 0) {
    const isLoading = () => loading.reached('started') && !loading.reached('domcontentloaded');
    const isOurs = !loading.reached('commit') || loading.moves !== moves;
    if (isOurs && isLoading()) {
      op.allow(pageLoadMs);
      if (!(await op.until(() => !isLoading(), loadDeadline - performance.now()))) return giveUpLoading(op);
      deadline = Math.min(performance.now() + settleMs, loadDeadline);
      moves = loading.moves;
    }
    const { activity } = traffic;
    const quiet = await quietDocuments(op, left());
    if (!loading.reached('started') && !(await op.until(() => loading.reached('started'), left())))
      loading.callOff();
    if (quiet && traffic.isIdle && traffic.activity === activity && loading.reached('commit')) return;
    await op.until(() => traffic.isIdle || !loading.reached('commit'), left());
  }
  const [request] = traffic.pending;
  if (!request) return;
  const { method, url } = request.request;
  op.notes.push(
    `The page still awaits ${method} ${url.replace(/[?#].*/, '').slice(0, 120)}; wait_for waits longer.`,
  );
}

/** Until a navigation commits the browser holds back every command, so one that never does must be stopped. */
function giveUpLoading(op: Operation): void {
  const stopped = !op.tab.loading.reached('commit');
  if (stopped) op.tab.session.post('Page.stopLoading');
  op.notes.push(
    stopped
      ? `The next page did not answer in ${pageLoadMs / 1000} s and was stopped.`
      : 'The page is still loading.',
  );
}

async function untilOffshootsArrive(op: Operation): Promise<void> {
  const { tab } = op;
  const hasArrived = ({ state, loading }: Tab) =>
    state !== 'open' || ((loading.moves > 0 || tab.opensBlank) && loading.reached('domcontentloaded'));
  await op.until(() => tab.news.opened.every(hasArrived), POPUP_MS);
  const expected = () => [tab, ...tab.news.opened].reduce((sum, one) => sum + one.expectedDownloads, 0);
  await op.until(() => tab.news.downloads.length >= expected(), POPUP_MS);
  op.allow(downloadMs);
  await op.until(() => tab.news.downloads.every(({ state }) => state !== 'running'), downloadMs);
}

export async function settle(op: Operation): Promise<void> {
  await untilQuiet(op);
  await untilOffshootsArrive(op);
}
