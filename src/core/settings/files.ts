import * as z from 'zod';

export const filesSettings = z.strictObject({
  roots: z.array(z.string()).default([]).describe('The only folders that agents may reach. Empty: all'),
  max_inline_bytes: z
    .int()
    .min(1)
    .max(32 * 1024 * 1024)
    .default(1024 * 1024)
    .describe('The most that one `read` returns as base64'),
});
