import { z } from 'zod';

export const execSettings = z.strictObject({});
