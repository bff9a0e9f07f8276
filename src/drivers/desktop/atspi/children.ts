import type { Rect } from '../geometry.ts';
import { type Address, type Bus, ignoreRefusal } from './bus.ts';
import { extentsOf } from './placement.ts';

/** Past this a table's cells are found by position. A spreadsheet has billions, and hangs if asked for them. */
const MANY_CELLS = 500;
/** Pixels to skip where there is no cell: a header, a grid line or an indent. */
const GAP = 8;

export interface Child {
  object: Address;
  cellIndex?: number;
}

export const asChildren = (objects: Address[]): Child[] => objects.map((object) => ({ object }));

export const childrenOf = async (bus: Bus, object: Address): Promise<Address[]> =>
  (await bus.call<Address[]>(object, 'Accessible', 'GetChildren').catch(ignoreRefusal)) ?? [];

/** The children of a table or list that makes them on demand: of a large one, only those in view. */
export async function cellsOf(bus: Bus, table: Address, kind: number): Promise<Child[]> {
  const count = (await bus.get<number>(table, 'Accessible', 'ChildCount').catch(ignoreRefusal)) ?? 0;
  if (count >= 0 && count <= MANY_CELLS) return asChildren(await childrenOf(bus, table));
  const area = await extentsOf(bus, table, kind);
  if (!area) return [];

  async function cellAt(x: number, y: number): Promise<{ cell: Address; extents: Rect } | undefined> {
    const cell = await bus
      .call<Address>(table, 'Component', 'GetAccessibleAtPoint', 'iiu', x, y, kind)
      .catch(ignoreRefusal);
    if (!cell || cell[1].endsWith('/null') || cell[1] === table[1]) return undefined;
    const extents = await extentsOf(bus, cell, kind);
    return extents && { cell, extents };
  }

  const rowAt = async (y: number) => {
    const cells: Address[] = [];
    for (let x = area.x + 1; x < area.x + area.width; ) {
      const found = await cellAt(x, y);
      if (found) cells.push(found.cell);
      x = Math.max(x + GAP, found ? found.extents.x + found.extents.width + 1 : 0);
    }
    return cells;
  };

  const tops: number[] = [];
  for (let y = area.y + 1; y < area.y + area.height; ) {
    const extents = (await cellAt(area.x + GAP, y))?.extents;
    if (extents) tops.push(y);
    y = Math.max(y + GAP, extents ? extents.y + extents.height + 1 : 0);
  }
  const cells = await Promise.all(
    (await Promise.all(tops.map(rowAt))).flat().map(async (object) => ({
      object,
      cellIndex: await bus.call<number>(object, 'Accessible', 'GetIndexInParent').catch(ignoreRefusal),
    })),
  );
  // A merged cell is met once in each of its rows.
  return [...new Map(cells.map((cell) => [cell.cellIndex ?? cell, cell])).values()];
}
