import { ActionError } from '../../../core/errors.ts';
import type { UiElement, WindowInfo } from '../driver.ts';
import { overlap, type Rect } from '../geometry.ts';
import { desktopLimits } from '../limits.ts';
import { type Address, type Bus, ignoreRefusal } from './bus.ts';
import { cellsOf, childrenOf } from './children.ts';
import { extentsOf, type Placement } from './placement.ts';
import { has, ROLE, roleOf, SKIPPED_ROLES, type StateSet, stateWords } from './roles.ts';

const LABELLED_BY = 2;
const VALUE_CHARS = 200;
const TEXT_ROLES = new Set(['textbox', 'spinbutton', 'cell', 'paragraph', 'terminal', 'combobox']);
const NUMBER_ROLES = new Set(['slider', 'progressbar']);
const LABELLED_ROLES = new Set([
  'textbox',
  'spinbutton',
  'slider',
  'combobox',
  'button',
  'checkbox',
  'switch',
]);

/** Where an element sits. */
export interface Origin {
  object: Address;
  /** The scrolling panes around it, which may hide part of it. */
  panes: readonly Address[];
  inPopup: boolean;
}

export const origins = new WeakMap<UiElement, Origin>();

/** Never call this on a password field: some toolkits give its real text. */
export async function textOf(
  bus: Bus,
  object: Address,
  maxChars = Number.POSITIVE_INFINITY,
): Promise<string | undefined> {
  const count = await bus.get<number>(object, 'Text', 'CharacterCount').catch(ignoreRefusal);
  if (!count) return count === 0 ? '' : undefined;
  const text = await bus
    .call<string>(object, 'Text', 'GetText', 'ii', 0, Math.min(count, maxChars))
    .catch(ignoreRefusal);
  return text && count > maxChars ? `${text}…` : text;
}

export const numberOf = async (bus: Bus, object: Address): Promise<string | undefined> =>
  (await bus.get<number>(object, 'Value', 'CurrentValue').catch(ignoreRefusal))?.toString();

/** Reads one window's elements, once. Calls go out side by side, and what is not showing is left unread. */
export class Reader {
  private readonly seen = new Set<string>();
  private readonly paneBounds = new Map<Address, Promise<Rect | undefined>>();

  constructor(
    private readonly bus: Bus,
    private readonly window: WindowInfo,
    private readonly placement: Placement,
    private readonly signal?: AbortSignal,
  ) {}

  stateOf(object: Address): Promise<StateSet | undefined> {
    return this.bus.call<StateSet>(object, 'Accessible', 'GetState').catch(ignoreRefusal);
  }

  roleNumberOf(object: Address): Promise<number | undefined> {
    return this.bus.call<number>(object, 'Accessible', 'GetRole').catch(ignoreRefusal);
  }

  async trees(objects: readonly Address[], place: Omit<Origin, 'object'>): Promise<UiElement[]> {
    const trees = await Promise.all(objects.map((object) => this.tree({ ...place, object })));
    return trees.filter((tree) => tree !== undefined);
  }

  private async tree(origin: Origin): Promise<UiElement | undefined> {
    const { object } = origin;
    this.signal?.throwIfAborted();
    // Some trees have cycles, and a menu may hang under both its button and the application.
    if (this.seen.has(object.join())) return undefined;
    if (this.seen.add(object.join()).size > desktopLimits.treeElements) throw tooMany();
    const state = await this.stateOf(object);
    if (!state || !has(state, 'showing')) return undefined;
    const [role, children] = await Promise.all([
      this.roleNumberOf(object),
      has(state, 'managesDescendants')
        ? cellsOf(this.bus, object, this.placement.kind)
        : childrenOf(this.bus, object),
    ]);
    if (role === undefined || SKIPPED_ROLES.has(role)) return undefined;
    const [element, below] = await Promise.all([
      this.element(origin, state, role),
      this.trees(children, placeWithin(origin, role)),
    ]);
    element.children = below;
    return element;
  }

  async element(origin: Origin, state: StateSet, roleNumber: number): Promise<UiElement> {
    const { object, inPopup } = origin;
    const role = roleOf(roleNumber);
    const isPassword = roleNumber === ROLE.password;
    const [name, automationId, bounds, value, passwordLength] = await Promise.all([
      this.nameOf(object, role),
      role === 'generic' ? '' : this.property(object, 'AccessibleId'),
      has(state, 'showing') ? this.visibleBounds(origin) : undefined,
      isPassword ? undefined : this.valueOf(object, role),
      isPassword && this.bus.get<number>(object, 'Text', 'CharacterCount').catch(ignoreRefusal),
    ]);
    const states = [
      ...stateWords(state, role),
      ...(isPassword ? ['password'] : []),
      ...(passwordLength ? ['filled'] : []),
    ];
    const element = {
      id: object.join(),
      role,
      name,
      automationId,
      states,
      value,
      bounds,
      inPopup,
      children: [],
    };
    origins.set(element, origin);
    return element;
  }

  private async property(object: Address, name: string): Promise<string> {
    return (await this.bus.get<string>(object, 'Accessible', name).catch(ignoreRefusal))?.trim() ?? '';
  }

  /** A field goes by its label, and a button with only an icon by its tooltip. */
  private async nameOf(object: Address, role: string): Promise<string> {
    const name = await this.property(object, 'Name');
    if (name || !LABELLED_ROLES.has(role)) return name;
    const relations = await this.bus
      .call<[number, Address[]][]>(object, 'Accessible', 'GetRelationSet')
      .catch(ignoreRefusal);
    const label = relations?.find(([kind]) => kind === LABELLED_BY)?.[1][0];
    if (label) return this.property(label, 'Name');
    // GTK describes a slider by its number.
    return role === 'slider' ? '' : this.property(object, 'Description');
  }

  private async valueOf(object: Address, role: string): Promise<string | undefined> {
    if (TEXT_ROLES.has(role)) return textOf(this.bus, object, VALUE_CHARS);
    return NUMBER_ROLES.has(role) ? numberOf(this.bus, object) : undefined;
  }

  private async boundsOf(object: Address): Promise<Rect | undefined> {
    const extents = await extentsOf(this.bus, object, this.placement.kind);
    return extents && this.placement.toScreen(extents);
  }

  private async visibleBounds({ object, panes, inPopup }: Origin): Promise<Rect | undefined> {
    for (const pane of panes) if (!this.paneBounds.has(pane)) this.paneBounds.set(pane, this.boundsOf(pane));
    const [own, ...clips] = await Promise.all([
      this.boundsOf(object),
      ...panes.map((pane) => this.paneBounds.get(pane)),
    ]);
    if (!inPopup) clips.push(this.window.content);
    return clips.reduce((visible, clip) => (visible && clip ? overlap(visible, clip) : visible), own);
  }
}

function placeWithin({ object, panes, inPopup }: Origin, role: number): Omit<Origin, 'object'> {
  if (role === ROLE.menu || role === ROLE.popupMenu) return { panes: [], inPopup: true };
  if (role === ROLE.scrollPane || role === ROLE.viewport) return { panes: [...panes, object], inPopup };
  return { panes, inPopup };
}

const tooMany = () =>
  new ActionError('too_large', {
    message: `The window has more than ${desktopLimits.treeElements} elements.`,
    next: 'Work from a screenshot, or use remote_browser for a web page.',
  });
