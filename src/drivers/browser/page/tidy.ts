// Says the same in fewer lines.

import { CELLS } from './roles.ts';

export interface Item {
  role: string;
  name: string;
  states: string;
  value: string;
  element: Element;
  /** Where a link leads. */
  target?: string;
  control?: boolean;
  hasRef?: boolean;
  children?: Item[];
}

/** The words that a person would read there. */
export function plainText(item: Item): string {
  if (item.role === 'link' || item.role === 'button' || item.role === 'img') return item.value || item.name;
  if (!item.children?.length)
    return item.value || (item.role === 'heading' || item.role === 'generic' ? item.name : '');
  return item.children.map(plainText).filter(Boolean).join(' ');
}

/** Drops text that only repeats the name of its parent or of the control beside it. */
export function withoutEchoes(items: Item[], parentName = ''): Item[] {
  return items.filter((item, index) => {
    if (item.role === 'img' && !item.hasRef) return !parentName.includes(item.name);
    if (item.role !== 'text') return true;
    const labels = (other?: Item) => other?.control && other.role !== 'link' && other.name === item.value;
    return !(parentName.includes(item.value) || labels(items[index - 1]) || labels(items[index + 1]));
  });
}

const isText = ({ role }: Item) => role === 'text';

const isSimple = (cell: Item) =>
  CELLS.has(cell.role) &&
  (cell.children ?? []).every((item) => !item.children?.length && item.role !== 'row');

/** A row of plain cells becomes one line, with its controls beneath. */
function foldRow(row: Item, cells: Item[]): void {
  row.value = cells
    .map((cell) => (plainText(cell) || cell.name).replaceAll('|', '\\|'))
    .join(' | ')
    .trim();
  row.children = cells.flatMap((cell) =>
    cell.hasRef || cell.states ? [cell] : (cell.children ?? []).filter((item) => item.hasRef),
  );
}

/** The item in its shortest form: itself, its only child, or nothing. */
export function tidy(item: Item): Item[] {
  const children = withoutEchoes(item.children ?? [], item.name);
  const [first] = children;
  item.children = children;
  if (item.role === 'row' && first && children.every(isSimple)) foldRow(item, children);
  else if (first && item.role === 'generic' && item.control && !item.name && children.every(isText)) {
    Object.assign(item, { name: plainText(item), children: [] });
  } else if (first && children.length === 1 && isText(first) && !item.value) {
    Object.assign(item, { value: first.value, children: [] });
  } else if (!item.name && !item.states && !item.value && !item.hasRef && !CELLS.has(item.role)) {
    if (!first || (children.length === 1 && item.role === 'listitem')) return children;
  }
  return [item];
}
