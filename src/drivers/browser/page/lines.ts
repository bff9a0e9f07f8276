import { elementAt, focusedElement, lineage } from './flat-tree.ts';
import { elementOf, findElement, idOf } from './ids.ts';
import { outline, suspectedHosts } from './outline.ts';
import { type Item, withoutEchoes } from './tidy.ts';

/** A ref goes between `head` and `tail`. Tuples, since a long page has tens of thousands. */
export type PageLine = [depth: number, head: string, tail: string, id: number, hasRef: 0 | 1];

export interface PageLines {
  url: string;
  title: string;
  lines: PageLine[];
  focused: number | undefined;
  /** Whether there are elements to examine for closed shadow roots. */
  suspects: boolean;
}

/** A modal dialog makes all else inert, so hit tests anywhere find it or its backdrop. */
function topModal(): Element | undefined {
  const hit = elementAt(0, 0);
  return hit ? lineage(hit).find((element) => element.matches('dialog:modal')) : undefined;
}

export function readLines(rootId?: number): PageLines {
  const root = rootId ? elementOf(rootId) : (topModal() ?? document.documentElement);
  const lines: PageLine[] = [];

  function write(item: Item, depth: number): void {
    const head = item.name ? `${item.role} ${JSON.stringify(item.name)}` : item.role;
    const tail =
      item.states + (item.target ? ` -> ${item.target}` : '') + (item.value ? `: ${item.value}` : '');
    lines.push([depth, head, tail, idOf(item.element), item.hasRef ? 1 : 0]);
    if (item.children) for (const child of item.children) write(child, depth + 1);
  }

  // A document that has only begun to load has no root yet.
  if (root) for (const item of withoutEchoes(outline(root))) write(item, 0);
  const focused = focusedElement();
  return {
    url: location.href,
    title: document.title,
    lines,
    focused: focused && focused !== document.body ? idOf(focused) : undefined,
    suspects: suspectedHosts.length > 0,
  };
}

/** Asked for apart from the lines, since only a page that does not fit needs it. */
export function inViewport(ids: number[]): number[] {
  const [width, height] = [innerWidth, innerHeight];
  return ids.filter((id) => {
    const box = findElement(id)?.getBoundingClientRect();
    return box && box.bottom > 0 && box.top < height && box.right > 0 && box.left < width;
  });
}
