import { z } from 'zod';

export const desktopSettings = z.strictObject({});
