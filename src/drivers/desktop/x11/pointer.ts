import { ActionError } from '../../../core/errors.ts';
import type { Pointer } from '../driver.ts';
import type { Connection } from './connection.ts';

import { BUTTON_PRESS, BUTTON_RELEASE, MOTION } from './xtest.ts';

const BUTTONS = { left: 1, middle: 2, right: 3, wheelup: 4, wheeldown: 5, wheelleft: 6, wheelright: 7 };

export async function openPointer(x: Connection): Promise<Pointer> {
  const xtest = await x.extension('xtest');

  async function send(button: keyof typeof BUTTONS, ...types: number[]): Promise<void> {
    // A left-handed mouse swaps the buttons, for our events too.
    const mapping = await x.ask<number[]>((done) => x.client.GetPointerMapping(done));
    const physical = mapping.indexOf(BUTTONS[button]) + 1;
    if (physical === 0) {
      throw new ActionError('button_disabled', {
        message: `This display has its ${button} button turned off.`,
        next: 'Use the keyboard, or run `xmodmap -e "pointer = default"` there.',
      });
    }
    for (const type of types) xtest.FakeInput(type, physical, 0, 0, 0, 0);
    await x.sync();
  }

  return {
    async position() {
      const at = await x.ask<{ rootX: number; rootY: number }>((done) => x.client.QueryPointer(x.root, done));
      return { x: at.rootX, y: at.rootY };
    },
    moveTo(point) {
      xtest.FakeInput(MOTION, 0, 0, x.root, point.x, point.y);
      return x.sync();
    },
    press: (button) => send(button, BUTTON_PRESS),
    release: (button) => send(button, BUTTON_RELEASE),
    scroll: (direction) => send(`wheel${direction}`, BUTTON_PRESS, BUTTON_RELEASE),
  };
}
