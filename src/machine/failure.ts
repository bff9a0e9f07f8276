import type { Action } from '../core/action.ts';
import { json } from '../core/content.ts';
import type { CallResult } from '../core/context.ts';
import type { ActionError } from '../core/errors.ts';

/** The one shape of every failed call. */
export function failureResult(error: ActionError, action?: Action): CallResult {
  const data = {
    error: error.message,
    code: error.code,
    ...(action && action.effect !== 'read' && { changed: error.changed }),
    next: error.next,
    ...error.details,
  };
  return { isError: true, data, content: [json(data)] };
}
