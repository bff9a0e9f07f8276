import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { image, text } from '../../core/content.ts';
import { limits } from '../../core/limits.ts';
import { auditElement, element, inTab, milliseconds, offset } from './parameters.ts';
import { readTab, visitBrowser } from './service.ts';

const screenshot = defineAction({
  group: 'browser',
  name: 'screenshot',
  description: 'A JPEG of the viewport, an element or the whole page. Anything tall comes in slices.',
  input: z.object({
    full_page: z.boolean().default(false).describe('The whole page; an element beats it'),
    save_to_disk: z.boolean().default(false).describe('Also keep it as a file'),
    offset: offset('How many CSS pixels of a tall page or element to skip'),
    ...element,
    ...inTab,
  }),
  effect: 'read',
  returns: '{ message: string; images: Image[]; paths?: string[] }',
  async run(input, context) {
    const page = { whole: input.full_page, offset: input.offset ?? 0 };
    const { images, message } = await readTab(context, input, (op, driver) =>
      driver.screenshot(op, input, page, context.config.screenshot),
    );
    const save = async (bytes: Buffer) =>
      (await import('../../drivers/saved-screenshot.ts')).saveScreenshot(context, bytes, 'jpg');
    const paths = input.save_to_disk ? await Promise.all(images.map(save)) : undefined;
    return { message, paths, images: images.map((bytes) => image(bytes, 'image/jpeg')) };
  },
  render: ({ images, message, paths }) => [
    ...images,
    text(paths ? `${message}\nSaved to ${paths.join(', ')}` : message),
  ],
  audit: auditElement,
});

const pdf = defineAction({
  group: 'browser',
  name: 'pdf',
  description: 'Print the page to a PDF file. A name that is taken gets a number.',
  input: z.object({
    path: z.string().optional().describe('Where to save it. Default: among the downloads'),
    ...inTab,
  }),
  effect: 'change',
  returns: '{ path: string }',
  run: (input, context) =>
    readTab(context, input, (op, driver) => driver.savePdf(op, context, input.path || undefined)),
  audit: ({ path }) => ({ path }),
});

const downloads = defineAction({
  group: 'browser',
  name: 'downloads',
  description: "List this credential's latest downloads, after waiting for those that are running.",
  input: z.object({
    timeout: milliseconds.default(10_000).describe('Milliseconds to wait for running downloads'),
    offset: offset('How many of the newest to skip'),
  }),
  effect: 'read',
  returns: 'Download[]',
  async run({ timeout, offset = 0 }, context) {
    const { driver, visit } = await visitBrowser(context);
    return driver.listDownloads(visit, Math.min(timeout, limits.waitMs), offset);
  },
});

export const captureActions = [screenshot, pdf, downloads];
