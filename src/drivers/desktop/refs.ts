import type { UiElement } from './driver.ts';
import { desktopLimits } from './limits.ts';

export interface Referenced {
  ref: string;
  element: UiElement;
  windowId: number;
}

/** Counted across desktops and reconnections, so that an old ref is never given to another element. */
let issued = 0;

/** Refs such as `e12`. Each stays with its element for as long as that lives. */
export class Refs {
  private readonly byRef = new Map<string, Referenced>();
  private readonly refById = new Map<string, string>();

  issue(element: UiElement, windowId: number): string {
    const ref = this.refById.get(element.id) ?? `e${++issued}`;
    this.refById.set(element.id, ref);
    // Deleting first moves it to the young end.
    this.byRef.delete(ref);
    this.byRef.set(ref, { ref, element, windowId });
    if (this.byRef.size > desktopLimits.refs) {
      const [oldest] = this.byRef.values();
      this.byRef.delete(oldest?.ref ?? '');
      this.refById.delete(oldest?.element.id ?? '');
    }
    return ref;
  }

  find(ref: string): Referenced | undefined {
    return this.byRef.get(ref);
  }
}
