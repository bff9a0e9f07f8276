import { z } from 'zod';

export const browserSettings = z.strictObject({
  path: z.string().optional().describe('The browser to run. Default: an installed Chrome, Chromium or Edge'),
  profile_dir: z.string().optional().describe('The default profile. Default: one in the data folder'),
});
