import { ActionError } from '../../../core/errors.ts';
import { unlessGone } from '../cdp.ts';
import type { Operation } from '../operation.ts';
import { shortTitle, shortUrl } from '../report.ts';
import { settle } from '../settle.ts';

export interface Arrival {
  url: string;
  title: string;
  status: number | 'unknown';
}

export interface Wait {
  until: 'commit' | 'domcontentloaded' | 'load' | 'networkidle';
  timeoutMs: number;
  /** A pause after that, which the caller asked for. */
  extraMs?: number;
  /** Whether to wait for what the page then does by itself. */
  settles: boolean;
}

const IDLE_MS = 500;

function timedOut(op: Operation, { timeoutMs, until }: Wait): ActionError {
  const { loading, session } = op.tab;
  const changed = loading.moves !== op.startMoves;
  // Until a navigation commits or stops, the browser holds back every command for the page.
  if (!loading.reached('commit')) session.post('Page.stopLoading');
  return new ActionError('timeout', {
    message: changed
      ? `${shortUrl(loading.url)} did not reach "${until}" within ${timeoutMs} ms.`
      : `The site did not answer within ${timeoutMs} ms.`,
    changed,
    next: changed ? 'Take a snapshot to see what has loaded.' : 'Check the address, or raise timeout.',
  });
}

async function untilNetworkIdle(op: Operation, left: () => number): Promise<boolean> {
  const { traffic } = op.tab;
  while (await op.until(() => traffic.openCount === 0, left())) {
    if (!(await op.until(() => traffic.openCount > 0, IDLE_MS))) return true;
    if (left() <= 0) break;
  }
  return false;
}

/** `start` asks for the navigation, and returns the browser's complaint if it has one. */
async function travel(
  op: Operation,
  wait: Wait,
  word: (arrival: Arrival) => string,
  start: () => Promise<string>,
) {
  const { tab } = op;
  const { loading, traffic } = tab;
  const deadline = performance.now() + wait.timeoutMs;
  const left = () => deadline - performance.now();
  const earlier = traffic.lastPage(tab.targetId);
  const page = () =>
    traffic.lastPage(tab.targetId) === earlier ? undefined : traffic.lastPage(tab.targetId);
  let title = '';
  op.outcome = () => {
    if (loading.moves === op.startMoves) return `Still on ${shortUrl(loading.url)}`;
    return word({ url: shortUrl(loading.url), title, status: page()?.response?.status ?? 'unknown' });
  };
  op.changed = true;
  op.allow(wait.timeoutMs + (wait.extraMs ?? 0));
  traffic.beginWatching();
  tab.refused = undefined;
  tab.expectedDownloads = tab.news.downloads.length;
  loading.expect();

  const complaint = await op.within(start(), left());
  if (complaint === undefined) throw timedOut(op, wait);
  if (complaint === 'net::ERR_ABORTED') loading.callOff();
  // The reader starts while the page loads. If that fails, it starts again when it is needed.
  if (await op.until(() => loading.reached('commit'), left())) tab.frames.main.document().catch(() => {});
  const stage = wait.until === 'networkidle' ? 'load' : wait.until;
  const arrived = complaint === 'net::ERR_ABORTED' || (await op.until(() => loading.reached(stage), left()));
  if (!arrived || (wait.until === 'networkidle' && !(await untilNetworkIdle(op, left))))
    throw timedOut(op, wait);
  op.purposeServed();
  if (wait.settles || complaint) await settle(op);
  if (wait.extraMs) await op.pause(wait.extraMs);

  if (tab.refused) throw Object.assign(tab.refused, { changed: true });
  const failure = loading.failed ? (page()?.failure ?? 'it cannot be reached') : complaint;
  // A server's error with no body is still an answer, and its status says more.
  if (failure && !tab.news.downloads.length && !((page()?.response?.status ?? 0) >= 400)) {
    throw new ActionError('navigation_failed', {
      message: `Could not load ${shortUrl(page()?.request.url ?? loading.url)}: ${failure}`,
      changed: loading.moves !== op.startMoves,
      next: 'Check the address, and that the site is up.',
    });
  }
  const read = async () => (await tab.frames.main.document()).call('title');
  title = shortTitle((await read().catch(unlessGone)) ?? '');
}

export const navigate = (op: Operation, url: string, wait: Wait, word: (arrival: Arrival) => string) =>
  travel(op, wait, word, async () => (await op.tab.session.send('Page.navigate', { url })).errorText ?? '');

export async function moveInHistory(op: Operation, way: 'back' | 'forward', wait: Wait): Promise<void> {
  const { session, rules } = op.tab;
  const { currentIndex, entries } = await session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + (way === 'back' ? -1 : 1)];
  if (!entry) {
    const message = `This tab has no page to go ${way} to.`;
    throw new ActionError('no_history', { message, next: 'Call navigate with an address.' });
  }
  rules.sites.admit(entry.url);
  const word = ({ url, title }: Arrival) => `Navigated ${way} to ${url} (title: ${title})`;
  await travel(op, wait, word, () =>
    session.send('Page.navigateToHistoryEntry', { entryId: entry.id }).then(() => ''),
  );
}

export async function answerDialog(op: Operation, accept: boolean, text: string | undefined): Promise<void> {
  const asker = op.dialogTab;
  const dialog = asker?.dialog;
  if (!dialog)
    throw new ActionError('no_dialog', { message: 'No dialog is open.', next: 'Take a snapshot.' });
  op.changed = true;
  op.outcome = () => `${accept ? 'Accepted' : 'Dismissed'} the ${dialog.type} dialog`;
  asker.session.post('Page.handleJavaScriptDialog', { accept, promptText: text ?? dialog.defaultPrompt });
  await op.until(() => asker.dialog !== dialog, 5000);
  op.purposeServed();
  await settle(op);
}
