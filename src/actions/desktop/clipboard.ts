import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { text, untrusted } from '../../core/content.ts';
import { renderOutcome, sendInput } from './input.ts';
import { takeSeat } from './seat.ts';

export const clipboardGet = defineAction({
  group: 'desktop',
  name: 'clipboard_get',
  description: "Read the clipboard's text.",
  input: z.object({}),
  effect: 'read',
  returns: '{ text: string | null }',
  run: async (_, context) => ({ text: (await (await takeSeat(context)).driver.clipboard.read()) ?? null }),
  render: (clipboard) => (clipboard.text ? untrusted(clipboard.text) : text('The clipboard holds no text.')),
});

export const clipboardSet = defineAction({
  group: 'desktop',
  name: 'clipboard_set',
  description: 'Put text on the clipboard.',
  input: z.object({ text: z.string().describe('The text') }),
  effect: 'change',
  returns: 'Outcome',
  run: (input, context) =>
    sendInput(context, { screenshot: false }, async ({ driver }) => {
      await driver.clipboard.write(input.text);
      return { message: `Put ${[...input.text].length} characters on the clipboard` };
    }),
  render: renderOutcome,
  audit: (input) => ({ characters: input.text.length }),
});
