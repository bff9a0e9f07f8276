import { CdpError, unlessGone } from '../cdp.ts';
import type { Frame, PageElement } from '../frames.ts';
import type { Operation } from '../operation.ts';
import type { PageDocument } from '../page-document.ts';
import { markListeners, openClosedRoots } from './hidden-parts.ts';

export interface Line extends PageElement {
  depth: number;
  /** The role and name. */
  head: string;
  /** States, link target and value. */
  tail: string;
  hasRef: boolean;
  /** Known only after `markInView`. */
  inView?: boolean;
  focused: boolean;
}

export interface Snapshot {
  document: PageDocument;
  url: string;
  title: string;
  lines: Line[];
}

/** A frame that hangs, such as an advertisement, must not hide the rest of the page. */
const FRAME_MS = 5000;

async function readDocument(document: PageDocument, rootId: number | undefined) {
  await markListeners(document);
  for (;;) {
    const page = await document.call('readLines', rootId);
    if (!page.suspects || !(await openClosedRoots(document))) return page;
  }
}

async function readFrame(op: Operation, frame: Frame, outer?: Line, rootId?: number): Promise<Snapshot> {
  const document = await frame.document();
  const { url: address, title, focused, lines: rows } = await readDocument(document, rootId);
  const url = address.startsWith('chrome-error:') ? op.tab.loading.url : op.tab.browser.conceal(address);
  const lines = rows.map(
    ([depth, head, tail, id, hasRef]): Line => ({
      frame,
      document,
      id,
      depth: outer ? outer.depth + 1 + depth : depth,
      head,
      tail,
      hasRef: hasRef === 1,

      focused: id === focused && hasRef === 1 && (outer?.focused ?? true),
    }),
  );
  if (frame.children.size === 0) return { document, url, title, lines };

  const within = new Map<Line, Line[]>();
  const readChild = async (child: Frame) => {
    const { id } = await child.ownerElement();
    const line = lines.find((candidate) => candidate.id === id);
    if (!line) return;
    const inner = await op.within(readFrame(op, child, line), FRAME_MS);
    if (inner) within.set(line, inner.lines);
    else line.tail += ' [not responding]';
  };
  await Promise.all([...frame.children].map((child) => readChild(child).catch(unlessGone)));
  return { document, url, title, lines: lines.flatMap((line) => [line, ...(within.get(line) ?? [])]) };
}

/** The whole page with its frames, or one element's part of it. */
export async function readSnapshot(op: Operation, root?: PageElement): Promise<Snapshot> {
  if (root) return readFrame(op, root.frame, undefined, root.id);
  const { loading, frames } = op.tab;
  for (let attempt = 1; ; attempt++) {
    const { moves } = loading;
    try {
      return await readFrame(op, frames.main);
    } catch (error) {
      // The page moved on by itself while it was being read.
      if (!(error instanceof CdpError) || attempt === 5) throw error;
      await op.until(() => loading.moves !== moves && loading.reached('domcontentloaded'), 1000);
    }
  }
}

/** What a frame shows is in view only if the frame is. */
export async function markInView(lines: Line[]): Promise<void> {
  const ids = new Map<PageDocument, number[]>();
  for (const { document, id } of lines) ids.get(document)?.push(id) ?? ids.set(document, [id]);
  const ask = async ([document, all]: [PageDocument, number[]]) =>
    [document, new Set(await document.call('inViewport', all).catch(unlessGone))] as const;
  const inView = new Map(await Promise.all([...ids].map(ask)));
  const frameShows = new Map<PageDocument, boolean>();
  lines.forEach((line, index) => {
    if (!frameShows.has(line.document)) frameShows.set(line.document, lines[index - 1]?.inView ?? true);
    line.inView = frameShows.get(line.document) && inView.get(line.document)?.has(line.id);
  });
}
