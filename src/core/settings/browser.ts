import * as z from 'zod';

const SITE = /^(?:https?:\/\/)?(?:\*\.)?(?:[^\s/:*?#@\\]+|\[[\da-f:.]+\])(?::\d{1,5})?\/?$/i;

const sites = z
  .array(
    z
      .string()
      .trim()
      .refine(
        (site) => SITE.test(site) && URL.canParse(`http://${site.replace(/^https?:\/\//i, '')}`),
        'expected a host name such as example.com or localhost:3000, with no path',
      ),
  )
  .default([]);

export const profileName = z
  .string()
  .regex(/^[a-zA-Z0-9][\w-]{0,39}$/, 'expected up to 40 letters, digits, - and _');

export const browserSettings = z.strictObject({
  path: z.string().optional().describe('The browser to run. Default: an installed Chrome, Chromium or Edge'),
  channel: z
    .enum(['chrome', 'chrome-beta', 'chrome-dev', 'chromium', 'msedge'])
    .optional()
    .describe('Which installed browser to use. Default: the first found'),
  headless: z.boolean().optional().describe('Show no window. Default: only where there is no display'),
  private_desktop: z
    .boolean()
    .default(false)
    .describe("Put the browser's windows on the private desktop, not on the person's screen"),
  profile: profileName.default('default').describe('The profile of new tabs: a name, or `temporary`'),
  profile_dir: z.string().optional().describe('The default profile. Default: one in the data folder'),
  args: z.array(z.string()).default([]).describe("Further arguments for the browser's command line"),
  stealth: z
    .boolean()
    .default(true)
    .describe('Look like an ordinary browser. If false, pages can see that it is automated'),
  viewport: z
    .string()
    .regex(/^[1-9]\d{2,3}x[1-9]\d{2,3}$/, 'expected a size such as 1280x720')
    .default('1920x1080')
    .describe("A new tab's size"),
  allowed_sites: sites.describe('The only hosts, with their subdomains, that pages may reach. Empty: all'),
  denied_sites: sites.describe('Hosts, with their subdomains, that pages may not reach. Deny beats allow'),
});

export type BrowserSettings = z.output<typeof browserSettings>;
