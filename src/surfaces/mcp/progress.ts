import type { ServerContext } from '@modelcontextprotocol/server';
import type { Progress } from '../../core/context.ts';

const MIN_GAP_MS = 100;
const HEARTBEAT_MS = 5000;

/**
 * Passes an action's progress on. One that reports none gets a heartbeat, so that its client knows it is alive.
 * MCP wants the figure to rise with every notification, and none to follow the result.
 */
export function reportProgress({ mcpReq }: ServerContext, progressToken: string | number) {
  let last = { done: -1, at: Number.NEGATIVE_INFINITY };
  let isOver = false;
  function send({ done, total, message }: Progress): void {
    const at = performance.now();
    if (isOver || done <= last.done || (at - last.at < MIN_GAP_MS && done !== total)) return;
    last = { done, at };
    const params = { progressToken, progress: done, total, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  }
  const heartbeat = setInterval(() => send({ done: last.done + 1, message: 'Still working' }), HEARTBEAT_MS);
  return {
    onProgress(progress: Progress) {
      clearInterval(heartbeat);
      send(progress);
    },
    stop() {
      isOver = true;
      clearInterval(heartbeat);
    },
  };
}
