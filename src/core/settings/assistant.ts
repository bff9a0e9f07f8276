import * as z from 'zod';

const price = (tokens: string) =>
  z
    .number()
    .min(0)
    .optional()
    .describe(`Dollars per million ${tokens} tokens, for an endpoint that does not say what a reply cost`);

export const assistantSettings = z
  .strictObject({
    model: z.string().min(1).optional().describe("The model behind the console's assistant"),
    base_url: z
      .url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' })
      .optional()
      .describe('Its OpenAI-compatible endpoint, such as `http://localhost:11434/v1`'),
    api_key: z
      .string()
      .trim()
      .optional()
      .describe("The endpoint's key, best read from a variable. No child process inherits that variable"),
    images: z.boolean().default(true).describe('Whether the model can be sent screenshots'),
    max_steps: z.int().min(1).default(40).describe('How often the model is called before it waits for you'),
    max_usd: z.number().positive().default(2).describe('What a conversation may cost, in dollars'),
    max_tokens: z
      .int()
      .min(1)
      .default(1_000_000)
      .describe('How many tokens a conversation may use, where no price is known'),
    input_price: price('input'),
    output_price: price('output'),
  })
  .refine(({ model, base_url }) => !model === !base_url, 'set both model and base_url, or neither')
  .refine(
    ({ input_price, output_price }) => (input_price === undefined) === (output_price === undefined),
    'set both input_price and output_price, or neither',
  );

export type AssistantSettings = z.output<typeof assistantSettings>;
