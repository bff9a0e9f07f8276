// Accessible names, after https://www.w3.org/TR/accname-1.2/ and as Chromium reads it.

import { drawnText, forEachChild, isElement, isFolded, isText, squeeze } from './flat-tree.ts';
import { typedByPerson } from './persons-typing.ts';
import { CONTROLS, NAMED_BY_CONTENT, roleOf } from './roles.ts';
import { isPassword } from './states.ts';

interface Path {
  /** The element being named, which adds nothing to its own label. */
  named: Element;
  viaLabelledBy: boolean;
  /** A label that is itself hidden still names, with all that it holds. */
  includeHidden: boolean;
}

/** Containers that do not lend their content to an ancestor's name. */
const OPAQUE = /^(menu|menubar|listbox|tree|treegrid|grid|dialog|navigation|tablist|toolbar|radiogroup)$/;
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title' }));
const BUTTON_DEFAULTS = new Map(Object.entries({ submit: 'Submit', reset: 'Reset', button: '' }));
const UNSPOKEN = /^(script|style|noscript|template|title|desc)$/;

// `element.labels` searches the whole document for each element, which is quadratic in a long form.
let labelIndex = new WeakMap<Node, Map<Element | null, HTMLLabelElement[]>>();

/** Call before naming elements of a page that may have changed. */
export function forgetLabels(): void {
  labelIndex = new WeakMap();
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll('label')) {
      index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    labelIndex.set(root, index);
  }
  return index.get(element) ?? [];
}

function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none') return '';
  // In `content: "★" / "Favourite"` the part after the slash is the spoken one.
  const parts: string[] = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .filter((part) => part.startsWith('"'))
    .map((part) => part.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1'))
    .join('');
  return style.display === 'inline' ? text : ` ${text} `;
}

function fromContent(element: Element, path: Path): string {
  // Asking costs more than all else here, and within a name it is nearly always an empty icon that has any.
  const mayGenerate =
    element === path.named || !element.hasChildNodes() || path.viaLabelledBy || element.localName === 'label';
  let text = mayGenerate ? generated(element, '::before') : '';
  forEachChild(element, (child) => {
    if (isFolded(element) && child.nodeName !== 'SUMMARY') return;
    if (isText(child)) text += child.data;
    else if (isElement(child)) text += fromDescendant(child, path);
  });
  return mayGenerate ? text + generated(element, '::after') : text;
}

function embeddedValue(element: Element, role: string): string | undefined {
  if (isPassword(element) || typedByPerson.has(element)) return '';
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((o) => o.label).join(' ');
  if (!/^(textbox|searchbox|combobox|spinbutton|slider)$/.test(role)) return undefined;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value || undefined;
  }
  return element.ariaValueText ?? element.ariaValueNow ?? element.textContent;
}

function fromDescendant(element: Element, path: Path): string {
  if (element === path.named || UNSPOKEN.test(element.localName)) return '';
  if (element.localName === 'br') return ' ';
  const { display, visibility } = getComputedStyle(element);
  const hidden = display === 'none' || visibility !== 'visible' || element.ariaHidden === 'true';
  if (hidden && !path.includeHidden) return '';
  const role = roleOf(element);
  const given = embeddedValue(element, role) ?? fromAuthor(element, path);
  if (given) return ` ${given} `;
  const isGroup = role === 'group' && element.hasAttribute('role');
  if ((isGroup || OPAQUE.test(role)) && !path.viaLabelledBy) return '';
  const text = fromContent(element, path);
  const title = role && !text.trim() && element.getAttribute('title');
  if (title) return ` ${title} `;
  return (display === 'inline' || display === 'contents') && !CONTROLS.has(role) ? text : ` ${text} `;
}

function fromLabelledBy(element: Element, path: Path): string {
  if (path.viaLabelledBy || !element.hasAttribute('aria-labelledby')) return '';
  const parts = (element.ariaLabelledByElements ?? []).map((label) => {
    const includeHidden = !label.checkVisibility({ visibilityProperty: true }) || label.ariaHidden === 'true';
    const inner = { named: path.named, viaLabelledBy: true, includeHidden };
    const value = label === element ? undefined : embeddedValue(label, roleOf(label));
    return value ?? (fromAuthor(label, inner) || fromContent(label, inner));
  });
  return parts.join(' ').trim();
}

function fromMarkup(element: Element, path: Path): string {
  const labels = element === path.named ? labelsOf(element) : [];
  const labelled = labels.map((label) => fromDescendant(label, path)).join(' ');
  if (labelled.trim()) return labelled;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    if (element.type === 'file') return element.title || 'Choose File';
    const fallback = BUTTON_DEFAULTS.get(element.type);
    return fallback === undefined ? '' : (element.getAttribute('value') ?? fallback);
  }
  if (element instanceof HTMLImageElement) return element.alt;
  if (element instanceof SVGUseElement) {
    const symbol = (element.getRootNode() as Document).getElementById(element.href.baseVal.slice(1));
    return symbol?.querySelector('title')?.textContent ?? '';
  }
  if (element instanceof HTMLOptionElement) return element.label;
  const tag = CAPTIONS.get(element.localName);
  const caption = tag && [...element.children].find((child) => child.localName === tag);
  return caption ? fromContent(caption, path) : '';
}

const fromAuthor = (element: Element, path: Path) =>
  fromLabelledBy(element, path) || element.getAttribute('aria-label')?.trim() || fromMarkup(element, path);

export function nameOf(element: Element, role: string): string {
  const path = { named: element, viaLabelledBy: false, includeHidden: false };
  const name = fromAuthor(element, path) || (NAMED_BY_CONTENT.has(role) ? fromContent(element, path) : '');
  // Icon fonts draw private-use characters, which say nothing as text.
  return (
    squeeze(name.replace(/[\ue000-\uf8ff]/g, '')) ||
    squeeze(
      element.getAttribute('title') ||
        element.getAttribute('placeholder') ||
        element.getAttribute('aria-placeholder') ||
        '',
    )
  );
}

/** Names an element in an error, such as `dialog "Cookies"` or `div#veil`. */
export function describe(element: Element): string {
  forgetLabels();
  const role = roleOf(element);
  const id = element.getAttribute('id');
  const [firstClass] = element.classList;
  const kind = role || element.localName + (id ? `#${id}` : firstClass ? `.${firstClass}` : '');

  const name = (nameOf(element, role) || squeeze(drawnText(element))).slice(0, 80);
  return name ? `${kind.slice(0, 60)} ${JSON.stringify(name)}` : kind.slice(0, 60);
}
