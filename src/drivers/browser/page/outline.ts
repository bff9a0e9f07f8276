// Turns the page into a tree of what an agent needs to know, leaving out the boxes that only lay it out.

import { forEachChild, isElement, isFolded, isText, shadowOf, squeeze } from './flat-tree.ts';
import { forgetLabels, nameOf } from './names.ts';
import { CELLS, CONTROLS, isEditingHost, REGIONS, roleOf } from './roles.ts';
import { isTextField, linkTarget, shownValue, statesOf } from './states.ts';
import { type Item, plainText, tidy } from './tidy.ts';

/** Collects one element's content. Text runs on across inline elements until something ends the line. */
interface Content {
  items: Item[];
  text: string;
  block: Element;
}

interface Inherited {
  pointer: boolean;
  /** Inside a control, whose parts are not clickable in their own right. */
  inControl: boolean;
  preformatted: boolean;
}

const SKIPPED = /^(script|style|noscript|template|head|title|desc|defs|datalist)$/;
const LEAVES = /^(input|textarea|select|iframe|frame|img|video|audio|progress|meter)$/;
const SHADOW_HOSTS = /^(div|span|section|article|aside|header|footer|main|nav|p)$/;
const NEEDS_NAME = /^(region|group|img|figure)$/;

/** Elements with a click listener, which only the driver can see. */
export const listening = new WeakSet<Element>();
/** Elements that the driver has been asked to examine for a closed shadow root. */
const examined = new WeakSet<Element>();
export const suspectedHosts: Element[] = [];

let here = { origin: '', page: '' };

function suspectHost(element: Element): void {
  const tag = element.localName;
  const custom = tag.includes('-');
  if (!custom && (element.firstChild || !SHADOW_HOSTS.test(tag))) return;
  if (examined.has(element) || shadowOf(element)) return;
  if (custom ? !element.matches(':defined') : !element.getBoundingClientRect().height) return;
  examined.add(element);
  suspectedHosts.push(element);
}

function endLine(content: Content, preformatted: boolean): void {
  if (!content.text) return;
  const value = squeeze(preformatted ? content.text.trim().replaceAll('\n', '\\n') : content.text);
  content.text = '';
  if (value) content.items.push({ role: 'text', name: '', states: '', value, element: content.block });
}

function addItems(content: Content, items: Item[], { preformatted }: Inherited): void {
  endLine(content, preformatted);
  for (const item of items) content.items.push(item);
}

function addChildren(element: Element, content: Content, inherited: Inherited, showText: boolean): void {
  const folded = isFolded(element);
  forEachChild(element, (child) => {
    if (folded && child.nodeName !== 'SUMMARY') return;
    if (isElement(child)) add(child, content, inherited);
    else if (showText && isText(child)) content.text += child.data;
  });
}

function childrenOf(element: Element, inherited: Inherited, showText = true): Item[] {
  const content = { items: [], text: '', block: element };
  addChildren(element, content, inherited, showText);
  endLine(content, inherited.preformatted);
  return content.items;
}

/** A styled checkbox or upload button is often a label whose input is not drawn. */
function hiddenControlOf(element: Element): Element | undefined {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  if (!(control instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(control.type))
    return undefined;
  return control.checkVisibility({ visibilityProperty: true }) ? undefined : control;
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (!element.firstElementChild && element.localName !== 'div') return false;
  return /^(auto|scroll)$/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
}

function itemFor(element: Element, role: string, inherited: Inherited, source = element): Item {
  const control = CONTROLS.has(role);
  const plain = role === '' || role === 'row' || role === 'listitem' || CELLS.has(role);
  const name = plain && !element.hasAttributes() ? '' : nameOf(source, role);
  const isLeaf = LEAVES.test(element.localName) || isEditingHost(element);
  const bare = plain && !element.hasAttributes();
  return {
    role: role || 'generic',
    name,
    states: bare ? '' : statesOf(source, role, name, control),
    value: bare || (role === 'link' && !isTextField(source)) ? '' : shownValue(source),
    target: role === 'link' ? linkTarget(element, here) : '',
    element,
    control,
    hasRef: control || REGIONS.has(role),
    children: isLeaf ? [] : childrenOf(element, control ? { ...inherited, inControl: true } : inherited),
  };
}

const holdsControl = (items: Item[] = []): boolean =>
  items.some((item) => item.control || holdsControl(item.children));

/** A listener on a container usually serves its children, so it counts only on a small or row-like one. */
function isOwnTarget(item: Item): boolean {
  if (item.role === 'row') return true;
  return !holdsControl(item.children) && (item.children?.length ?? 0) <= 4 && plainText(item).length <= 200;
}

function add(element: Element, content: Content, outer: Inherited): void {
  const tag = element.localName;
  if (SKIPPED.test(tag)) return;
  const attributed = element.hasAttributes();
  if (attributed && (element.ariaHidden === 'true' || element.hasAttribute('inert'))) return;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none' || (attributed && style.contentVisibility === 'hidden')) return;
  if (tag === 'br') endLine(content, outer.preformatted);
  suspectHost(element);

  const visible = style.visibility === 'visible';
  const pointer = style.cursor === 'pointer';
  const preformatted = outer.preformatted || tag === 'pre';
  const inherited = { pointer, inControl: outer.inControl, preformatted };
  const inline = display === 'contents' || display.startsWith('inline');
  const standIn = hiddenControlOf(element);
  const role = visible ? roleOf(standIn ?? element) : '';
  const mayAct = visible && !outer.inControl && tag !== 'body' && tag !== 'html' && !isLabel(element);
  const draggable = mayAct && attributed && element.getAttribute('draggable') === 'true';
  const invites = draggable || (mayAct && pointer && !outer.pointer);
  const listens = mayAct && listening.has(element);
  const scrollable = visible && !inline && tag !== 'body' && tag !== 'html' && scrolls(element, style);

  if (!role && !invites && !listens && !scrollable) {
    if (inline) addChildren(element, content, inherited, visible);
    else addItems(content, childrenOf(element, inherited, visible), outer);
    return;
  }

  const item = itemFor(element, role, inherited, standIn);
  if (!item.control && (invites || (listens && isOwnTarget(item)))) {
    item.states += draggable ? ' [draggable]' : ' [clickable]';
    item.control = item.hasRef = true;
    if (!item.name && !item.children?.length) item.name = hintFor(element);
  }
  if (scrollable) {
    item.states += ' [scrollable]';
    item.hasRef = true;
  }
  const anonymous = !item.name && !item.states && (!role || NEEDS_NAME.test(role));
  if (anonymous && !item.children?.length) return;
  addItems(content, anonymous ? (item.children ?? []) : tidy(item), outer);
}

const isLabel = (element: Element) => element instanceof HTMLLabelElement && element.control !== null;

/** What an icon with no name has instead. */
const hintFor = (element: Element) =>
  squeeze(element.getAttribute('id') ?? element.getAttribute('class') ?? '').slice(0, 40);

export function outline(root: Element): Item[] {
  forgetLabels();
  here = { origin: location.origin, page: location.href.replace(/#.*/, '') };
  const content: Content = { items: [], text: '', block: root };
  add(root, content, { pointer: false, inControl: false, preformatted: false });
  endLine(content, false);
  return content.items;
}
