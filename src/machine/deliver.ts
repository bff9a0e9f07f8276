import { json, text } from '../core/content.ts';
import type { CallResult } from '../core/context.ts';
import { limits } from '../core/limits.ts';
import { fence, splitAtBound, textLength } from './bound-output.ts';
import type { Handles, Pending } from './handles.ts';
import type { Call } from './machine.ts';

/** The result, or nothing if a client that times out has waited long enough. Cancels the work with the call. */
async function waitFor(pending: Pending, { caller, signal }: Call): Promise<CallResult | undefined> {
  const cancel = () => pending.cancel?.();
  signal?.addEventListener('abort', cancel);
  const isPatient = caller.via === 'cli' || caller.via === 'script';
  let timer: NodeJS.Timeout | undefined;
  const tooLong = new Promise<undefined>((resolve) => {
    if (!isPatient) timer = setTimeout(() => resolve(undefined), limits.blockMs);
  });
  const result = await Promise.race([pending.result, tooLong]);
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);
  return result;
}

/** Answers in time and within the bound. Whatever does not fit either is kept under a handle. */
export async function deliver(
  pending: Pending,
  call: Call,
  { handles, maxChars, handle }: { handles: Handles; maxChars: number; handle: string | undefined },
): Promise<CallResult> {
  const { credential, via } = call.caller;
  const result = await waitFor(pending, call);
  if (!result) {
    const resume = handles.keep(credential, pending, handle);
    const next = 'It carries on. Call again with the same action and this resume to wait for its result.';
    const data = { status: 'running', resume, next };
    return { isError: false, data, content: [json(data)] };
  }
  // A script reads the data; its own result is bounded in turn.
  if (via === 'script') return result;

  const { shown, rest } = splitAtBound(result.content, maxChars);
  const content = shown.map(fence);
  if (rest.length > 0) {
    const remainder = { isError: false, content: rest, data: null };
    const resume = handles.keep(credential, { result: Promise.resolve(remainder) });
    const how = `call again with the same action and resume="${resume}" (nothing runs twice)`;
    content.push(
      text(`[Cut: ${textLength(rest)} more characters. For them, ${how}; max_chars raises the bound.]`),
    );
  }
  return { ...result, content };
}
