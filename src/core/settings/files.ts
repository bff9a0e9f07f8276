import { z } from 'zod';

export const filesSettings = z.strictObject({
  roots: z.array(z.string()).default([]).describe('The only folders that agents may reach. Empty: all'),
});
