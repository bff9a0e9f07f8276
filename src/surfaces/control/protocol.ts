import { ActionError, messageOf } from '../../core/errors.ts';
import type { Origin } from '../../host/callers.ts';

/*
 * A connection to the private socket: the host sends a Welcome, the client one Request, the host one Reply.
 * Some methods then keep the connection; closing it cancels or detaches. Clients and hosts of different
 * versions meet here, so these shapes and the `stop` method only ever gain fields.
 */

export interface Welcome {
  version: string;
  pid: number;
  /** No other client, and nothing that would be lost. */
  idle: boolean;
}

export interface Request extends Origin {
  method: string;
  params: unknown;
}

export interface WireError {
  code: string;
  message: string;
  next?: string;
}

export type Reply = { result: unknown } | { error: WireError };

export function toWireError(error: unknown): WireError {
  if (error instanceof ActionError) return { code: error.code, message: error.message, next: error.next };
  return { code: 'internal_error', message: messageOf(error) };
}

export const fromWireError = ({ code, message, next }: WireError) => new ActionError(code, { message, next });
