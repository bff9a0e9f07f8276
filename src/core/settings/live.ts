import * as z from 'zod';

export const liveSettings = z.strictObject({
  frame_rate: z.int().min(1).max(60).default(30).describe('The most frames a second that a viewer gets'),
  quality: z
    .int()
    .min(1)
    .max(100)
    .default(75)
    .describe("The live view's JPEG quality, where the connection allows it"),
  record: z.boolean().default(false).describe('Keep a picture of each browser and desktop action'),
  record_max_mb: z.number().min(0.1).default(256).describe('Past this size the oldest pictures go'),
});

export type LiveSettings = z.output<typeof liveSettings>;
