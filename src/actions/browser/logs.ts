import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { untrusted } from '../../core/content.ts';
import { inTab, offset } from './parameters.ts';
import { readTab } from './service.ts';

const query = {
  text: z.string().optional().describe('Only entries that contain this'),
  offset: offset('How many of the newest to skip'),
  ...inTab,
};

const consoleLog = defineAction({
  group: 'browser',
  name: 'console',
  description: "The current page's console messages and uncaught errors.",
  input: z.object(query),
  effect: 'read',
  returns: 'string',
  run: ({ text, offset = 0, tab }, context) =>
    readTab(context, { tab }, (op, driver) =>
      driver.consoleLog(op, { text, offset, maxChars: context.maxChars }),
    ),
  render: untrusted,
});

const network = defineAction({
  group: 'browser',
  name: 'network',
  description: "The tab's latest requests, or one of them with its headers and bodies.",
  hint: 'id gives its bodies',
  input: z.object({ id: z.int().optional().describe("A request's number in the list"), ...query }),
  effect: 'read',
  returns: 'string',
  run: ({ id, text, offset = 0, tab }, context) =>
    readTab(context, { tab }, (op, driver) =>
      id === undefined
        ? driver.networkLog(op, { text, offset, maxChars: context.maxChars })
        : driver.exchangeDetails(op, id),
    ),
  render: untrusted,
  audit: ({ id }) => ({ id }),
});

export const logActions = [consoleLog, network];
