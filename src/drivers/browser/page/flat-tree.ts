// The tree as it is drawn: shadow roots in place of their hosts' children, and slots filled.

/** Scripts cannot reach a closed root from its host, so the driver hands each one over. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function keepClosedRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root);
}

export const shadowOf = (element: Element) => element.shadowRoot ?? closedRoots.get(element);

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;

export function forEachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element.localName === 'slot' ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
  if (assigned?.length) for (const child of assigned) visit(child);
  else
    for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
      visit(child);
}

function parentOf(element: Element): Element | null {
  const { parentNode, parentElement } = element;
  if (parentNode instanceof ShadowRoot) return parentNode.host;
  const slots = parentElement && shadowOf(parentElement)?.querySelectorAll('slot');
  return [...(slots ?? [])].find((slot) => slot.assignedElements().includes(element)) ?? parentElement;
}

/** The element itself, then its ancestors. */
export function lineage(element: Element): Element[] {
  const elements = [];
  for (let at: Element | null = element; at; at = parentOf(at)) elements.push(at);
  return elements;
}

/** The document and every shadow root within it. */
export function allRoots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const roots = [root];
  for (const element of root.querySelectorAll('*')) {
    const shadow = shadowOf(element);
    if (shadow) roots.push(...allRoots(shadow));
  }
  return roots;
}

/** Follows `pick` down through shadow roots. */
function innermost(pick: (root: Document | ShadowRoot) => Element | null): Element | null {
  let element = pick(document);
  while (element) {
    const shadow = shadowOf(element);
    const inner = shadow && pick(shadow);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

export const focusedElement = () => innermost((root) => root.activeElement);

export const elementAt = (x: number, y: number) => innermost((root) => root.elementFromPoint(x, y));

/** A closed `details` draws only its summary. */
export const isFolded = (element: Element) =>
  element.localName === 'details' && !element.hasAttribute('open');

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display !== 'contents') {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  }
  const { width, height } = contentRange(element).getBoundingClientRect();
  return width > 0 && height > 0;
}

export function contentRange(element: Element): Range {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range;
}

export const squeeze = (text: string) => text.replace(/[\s\u200b]+/g, ' ').trim();

/** The text as a person sees it: without what is hidden, and with the layout's line breaks. */
export function drawnText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent would include hidden text and scripts.
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}
