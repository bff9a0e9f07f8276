// Turns the page into a tree of what an agent needs to know, leaving out the boxes that only lay it out.

import { forEachChild, isElement, isFolded, isText, shadowOf, squeeze } from './flat-tree.ts';
import { forgetLabels, nameOf } from './names.ts';
import { CELLS, CONTROLS, isEditingHost, REGIONS, roleOf } from './roles.ts';
import { linkTarget, shownValue, statesOf } from './states.ts';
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
const ROLELESS = /^(div|span|p|code|em|strong|b|i)$/;
const UNNAMED = new Set(['', 'row', 'listitem', ...CELLS]);
const MARKED = '[role],[aria-label],[aria-hidden],[inert],[draggable],[contenteditable]';
/** Icon libraries hide every icon, even one that has been given a name. */
const UNSEEN = '[inert],[aria-hidden=true]:not(svg[aria-label])';
const AUTHOR_NAMED = '[aria-label],[aria-labelledby]';
const DESCRIBED = `${AUTHOR_NAMED},[title],[aria-selected],[aria-expanded],[aria-sort],[aria-current],[aria-pressed]`;
const NESTED_CONTROLS = 'a,button,input,select,textarea,slot,[role]';
const ICON_PIXELS = 100;
const NEEDS_NAME = /^(region|group|img|figure)$/;

/** Elements with a click listener, which only the driver can see. */
export const listening = new WeakSet<Element>();
/** Elements that the driver has been asked to examine for a closed shadow root. */
const examined = new WeakSet<Element>();
export const suspectedHosts: Element[] = [];

let here = { origin: '', page: '' };

function suspectHost(element: Element, tag: string): void {
  const custom = tag.includes('-');
  if (!custom && (!SHADOW_HOSTS.test(tag) || element.hasChildNodes())) return;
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
const isHiddenToggle = (control: Element) =>
  control.matches('[type=checkbox],[type=radio],[type=file]') &&
  !control.checkVisibility({ visibilityProperty: true });

/** A closed accordion often keeps its content, in a box with no height. */
function overflowOf(element: Element, { overflowY }: CSSStyleDeclaration): 'fits' | 'scrolls' | 'collapsed' {
  if (overflowY === 'visible' || element.scrollHeight <= element.clientHeight + 1) return 'fits';
  if (element.clientHeight === 0 && !LEAVES.test(element.localName)) return 'collapsed';
  return overflowY === 'auto' || overflowY === 'scroll' ? 'scrolls' : 'fits';
}

/** Whether a control's name already says all that it holds. */
const isSaidByName = (element: Element, role: string) =>
  (role === 'link' || role === 'button') &&
  !element.matches(AUTHOR_NAMED) &&
  !element.querySelector(NESTED_CONTROLS);

function itemFor(element: Element, role: string, inherited: Inherited, source = element): Item {
  const control = CONTROLS.has(role);
  const bare = !control && UNNAMED.has(role) && !element.matches(DESCRIBED);
  const name = bare ? '' : nameOf(source, role);
  const isLeaf =
    LEAVES.test(element.localName) ||
    (control && role !== 'link' && isEditingHost(element)) ||
    isSaidByName(element, role);
  return {
    role: role || 'generic',
    name,
    states: bare ? '' : statesOf(source, role, name, control),
    value: bare || role === 'link' ? '' : shownValue(source),
    target: role === 'link' ? linkTarget(element, here) : '',
    element,
    control,
    hasRef: control || REGIONS.has(role),
    children: isLeaf ? [] : childrenOf(element, control ? { ...inherited, inControl: true } : inherited),
  };
}

const holdsControl = (items: Item[] = []): boolean =>
  items.some((item) => item.control || holdsControl(item.children));

/**
 * Whether a pointer cursor or a listener belongs to the element itself. A wrapper that holds only controls
 * has it for them, and so, as a rule, does anything large that listens.
 */
function isOwnTarget(item: Item, invites: boolean): boolean {
  const { children = [], role, name, element } = item;
  if (role === 'row') return true;
  if (invites) return Boolean(name) || !children.length || !children.every((child) => child.control);
  if (children.length)
    return !holdsControl(children) && children.length <= 4 && plainText(item).length <= 200;
  const { width, height } = element.getBoundingClientRect();
  return width * height > 0 && (Boolean(role) || Math.max(width, height) <= ICON_PIXELS);
}

/** Runs once for each element of the page, so it asks the DOM as few questions as it can. */
function add(element: Element, content: Content, outer: Inherited): void {
  const tag = element.localName;
  if (SKIPPED.test(tag)) return;
  const marked = element.matches(MARKED);
  if (marked && element.matches(UNSEEN)) return;
  const style = getComputedStyle(element);
  const { display } = style;
  const inline = display === 'contents' || display.startsWith('inline');
  if (display === 'none' || (!inline && style.contentVisibility === 'hidden')) return;
  if (tag === 'br') endLine(content, outer.preformatted);
  suspectHost(element, tag);

  const visible = style.visibility === 'visible';
  const pointer = style.cursor === 'pointer';
  const preformatted = outer.preformatted || tag === 'pre';
  const isAlike = pointer === outer.pointer && preformatted === outer.preformatted;
  const inherited = isAlike ? outer : { pointer, preformatted, inControl: outer.inControl };
  const labelled = tag === 'label' ? (element as HTMLLabelElement).control : null;
  const standIn = labelled && isHiddenToggle(labelled) ? labelled : undefined;
  const role = visible && (marked || !ROLELESS.test(tag)) ? roleOf(standIn ?? element) : '';
  const isPage = tag === 'body' || tag === 'html';
  const mayAct = visible && !outer.inControl && !isPage && !labelled;
  const draggable = mayAct && marked && element.getAttribute('draggable') === 'true';
  const invites = draggable || (mayAct && pointer && !outer.pointer);
  const listens = mayAct && listening.has(element);
  const overflow = inline || isPage ? 'fits' : overflowOf(element, style);
  if (overflow === 'collapsed') return;
  const scrollable = visible && overflow === 'scrolls';

  const isNamed = mayAct && marked && element.hasAttribute('aria-label');

  if (!role && !invites && !listens && !scrollable && !isNamed) {
    if (inline) addChildren(element, content, inherited, visible);
    else addItems(content, childrenOf(element, inherited, visible), outer);
    return;
  }

  const item = itemFor(element, role, inherited, standIn);
  if (!item.control && (draggable || ((invites || listens) && isOwnTarget(item, invites)))) {
    item.states += draggable ? ' [draggable]' : ' [clickable]';
    item.control = item.hasRef = true;
  }
  if (item.control && !item.name && !item.children?.length) item.states += hintFor(element);
  if (scrollable) {
    item.states += ' [scrollable]';
    item.hasRef = true;
  }
  const [only, ...others] = item.children ?? [];
  const isWrapper = !role && !item.hasRef && only !== undefined;
  // Authors often put a control's label on its wrapper.
  if (isWrapper && only.control && !others.length) lendName(item.name, only);
  const anonymous = isWrapper || (!item.name && !item.states && (!role || NEEDS_NAME.test(role)));
  if (anonymous && !item.children?.length) return;
  addItems(content, anonymous ? (item.children ?? []) : tidy(item), outer);
}

function lendName(name: string, control: Item): void {
  if (name && !control.name)
    Object.assign(control, { name, states: control.states.replace(/ \[hint: .*/, '') });
}

/** An icon with no name often has a telling id or class. */
function hintFor(element: Element): string {
  const icon = element.querySelector('[data-testid],[class*=icon],[class*=fa-],[class*=bi-]') ?? element;
  const hint =
    element.getAttribute('id') ||
    element.getAttribute('name') ||
    icon.getAttribute('data-testid') ||
    icon.getAttribute('class');
  return hint ? ` [hint: ${squeeze(hint).slice(0, 48)}]` : '';
}

export function outline(root: Element): Item[] {
  forgetLabels();
  here = { origin: location.origin, page: location.href.replace(/#.*/, '') };
  const content: Content = { items: [], text: '', block: root };
  add(root, content, { pointer: false, inControl: false, preformatted: false });
  endLine(content, false);
  return content.items;
}
