import { ActionError } from '../../core/errors.ts';
import type { AssistantSettings } from '../../core/settings/assistant.ts';

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** What the endpoint says that it charged. */
  usd?: number;
}

function costOf({ inputTokens, outputTokens, usd }: Usage, prices: AssistantSettings): number | undefined {
  const { input_price, output_price } = prices;
  if (usd !== undefined || input_price === undefined || output_price === undefined) return usd;
  return (inputTokens * input_price + outputTokens * output_price) / 1e6;
}

/** What a conversation has used: dollars where a price is known, and tokens where none is. */
export class Budget {
  usd = 0;
  unpricedTokens = 0;

  add(usage: Usage, settings: AssistantSettings): void {
    const cost = costOf(usage, settings);
    if (cost === undefined) this.unpricedTokens += usage.inputTokens + usage.outputTokens;
    else this.usd += cost;
  }

  /** Throws once a cap is reached. */
  check({ max_usd, max_tokens }: AssistantSettings): void {
    const capReached = (cap: string, setting: string) =>
      new ActionError('cap_reached', {
        message: `This conversation has reached its ${cap}.`,
        next: `Send /clear to start another, or raise assistant.${setting}.`,
      });
    if (this.usd >= max_usd) throw capReached(`spending cap of $${max_usd}`, 'max_usd');
    if (this.unpricedTokens >= max_tokens) {
      throw capReached(`cap of ${max_tokens.toLocaleString('en')} tokens`, 'max_tokens');
    }
  }
}
