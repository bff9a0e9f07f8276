import * as z from 'zod';
import { defineAction, type Group } from '../../core/action.ts';

const MAX_MESSAGE_CHARS = 4000;

const message = (meaning: string) => z.string().min(1).max(MAX_MESSAGE_CHARS).describe(meaning);

const humanAsk = defineAction({
  group: 'human',
  name: 'ask',
  description: 'Ask the person a question, and return their answer. Never ask for a password: use `handoff`.',
  input: z.object({ message: message('The question') }),
  effect: 'read',
  returns: "{ status: 'answered' | 'declined'; answer?: string }",
  async run({ message }, { person }) {
    const { yes, text = '' } = await person.ask({ kind: 'question', message });
    return yes ? { status: 'answered', answer: text } : { status: 'declined', note: text || undefined };
  },
});

const humanHandoff = defineAction({
  group: 'human',
  name: 'handoff',
  description: 'Give the person the browser and the desktop, and return when they hand back.',
  hint: 'for a login, second factor or CAPTCHA',
  input: z.object({ message: message('What they should do, and where') }),
  effect: 'read',
  returns: "{ status: 'handed back' | 'declined'; note?: string }",
  async run({ message }, { person }) {
    const { yes, text } = await person.ask({ kind: 'handoff', message });
    await person.handedBack();
    const next = 'Look again before you act: the screen may have changed.';
    return { status: yes ? 'handed back' : 'declined', note: text || undefined, next };
  },
});

/** With an id, `invoke` answers for it, as it does for `resume`. */
const humanWait = defineAction({
  group: 'human',
  name: 'wait',
  description:
    'Return the result of a call that answered with an id. With no id, wait for a takeover or a pause to end.',
  hint: "an unfinished call's result; with no id, until the person hands back",
  input: z.object({ id: z.string().optional().describe('The id that the unfinished call returned') }),
  effect: 'read',
  returns: "{ status: 'ready' }",
  async run(_, { person }) {
    await person.handedBack();
    return { status: 'ready' };
  },
});

export const humanGroup: Group = {
  name: 'human',
  title: 'The person',
  description: 'Reach the person who owns the machine. Never ask for a password: hand off.',
  whenToUse: 'ask the person, hand over for a login or CAPTCHA, and wait for approvals and takeovers',
  hints: {},
  actions: [humanAsk, humanHandoff, humanWait],
};
