import type { Waiting } from '../../src/surfaces/console-api/messages.ts';

export function headlineOf(request: Waiting): string {
  if (request.kind === 'action') return `${request.name} wants to run ${request.action}`;
  return `${request.name} ${request.kind === 'question' ? 'has a question' : 'needs your hands'}`;
}
