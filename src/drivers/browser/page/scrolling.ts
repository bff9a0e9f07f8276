import { elementAt, lineage } from './flat-tree.ts';
import { elementOf } from './ids.ts';
import { noteScroll } from './quiet.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

export interface Scrolled {
  moved: number;
  position: number;
  end: number;
}

/** Scrolls the nearest box around the element, or around the viewport's middle, that has room to. */
export function scrollBy(id: number | undefined, direction: Direction, pixels?: number): Scrolled {
  const vertical = direction === 'up' || direction === 'down';
  const [offset, size, view] = vertical
    ? (['scrollTop', 'scrollHeight', 'clientHeight'] as const)
    : (['scrollLeft', 'scrollWidth', 'clientWidth'] as const);
  const page = document.scrollingElement ?? document.documentElement;
  const hasRoom = (box: Element) => box[size] > box[view] + 1;
  const start = id ? elementOf(id) : hasRoom(page) ? page : elementAt(innerWidth / 2, innerHeight / 2);
  const scrolls = (box: Element) =>
    hasRoom(box) && /auto|scroll/.test(getComputedStyle(box)[vertical ? 'overflowY' : 'overflowX']);
  const box = lineage(start ?? page).find((at) => at !== document.documentElement && scrolls(at)) ?? page;
  noteScroll();
  const before = box[offset];
  const distance = (pixels ?? box[view] * 0.9) * (direction === 'up' || direction === 'left' ? -1 : 1);
  box.scrollBy({ [vertical ? 'top' : 'left']: distance, behavior: 'instant' });
  return {
    moved: Math.round(Math.abs(box[offset] - before)),
    position: Math.round(box[offset]),
    end: box[size] - box[view],
  };
}
