// Numbers by which the driver names this document's elements. A number is never given out twice.

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** Something about the page that stops a step. The driver turns it into the caller's error. */
export class Obstacle extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function elementOf(id: number): Element {
  const element = elements.get(id)?.deref();
  if (!element?.isConnected) throw new Obstacle('stale_ref', 'is no longer on the page');
  return element;
}
