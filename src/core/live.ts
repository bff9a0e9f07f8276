// What a viewer can do to a browser tab or a desktop. Places are shares of the picture, from 0 to 1.

export interface Modifiers {
  alt: boolean;
  ctrl: boolean;
  meta: boolean;
  shift: boolean;
}

export interface Place {
  x: number;
  y: number;
}

export type MouseButton = 'left' | 'middle' | 'right';

export type PointerInput = Place & { modifiers: Modifiers } & (
    | { type: 'move' }
    | { type: 'press' | 'lift'; button: MouseButton; clicks: number }
    /** The distances are shares of the picture too if `touch`, and otherwise pixels. */
    | { type: 'wheel'; dx: number; dy: number; touch: boolean }
  );

/** `key`, `code` and `keyCode` are as in the DOM. */
export interface KeyInput {
  type: 'key';
  down: boolean;
  key: string;
  code: string;
  keyCode: number;
  modifiers: Modifiers;
}

export type PersonInput =
  | PointerInput
  | KeyInput
  /** Pasted, composed or written in the text box. */
  | { type: 'text'; text: string }
  /** Lets go of every key and button. */
  | { type: 'release' };

/** How a viewer wants its picture. `auto` follows the connection. */
export interface Tuning {
  quality: 'auto' | 'sharp' | 'light';
  /** Null: as many as the host allows. */
  frameRate: number | null;
  /** The device pixels that the picture can fill. */
  width: number;
}
