import {
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { catalog } from '../../actions/catalog.ts';
import type { Caller } from '../../core/caller.ts';
import { version } from '../../core/version.ts';
import type { Host } from '../../host/host.ts';
import { invokeWithElicitation } from './elicit.ts';
import { instructionsFor } from './instructions.ts';
import { reportProgress } from './progress.ts';
import { toolNameOf, toolOf } from './tools.ts';

/** The one MCP server behind every transport and protocol revision. */
export function createMcpServer(host: Host, currentCaller: () => Caller): Server {
  host.agents.saw(currentCaller());
  const server = new Server(
    { name: 'handspan', version },
    {
      capabilities: { tools: {} },
      instructions: instructionsFor(host.groupsFor(currentCaller()), host.chat.tag),
    },
  );

  server.setRequestHandler('tools/list', () => ({ tools: host.groupsFor(currentCaller()).map(toolOf) }));

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const caller = currentCaller();
    const group = catalog.find((known) => toolNameOf(known) === params.name);
    if (!group) {
      const known = host.groupsFor(caller).map(toolNameOf).join(', ');
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool ${params.name}. There are: ${known}.`,
      );
    }
    const token = context.mcpReq._meta?.progressToken;
    const progress = token === undefined ? undefined : reportProgress(context, token);
    const { signal } = context.mcpReq;
    const call = {
      group: group.name,
      args: params.arguments ?? {},
      caller,
      signal,
      onProgress: progress?.onProgress,
    };
    host.agents.saw(caller);
    const running =
      group.name === 'human' ? invokeWithElicitation(host, call, server, context) : host.invoke(call);
    const result = await running.finally(progress?.stop);
    if (isInputRequiredResult(result)) return result;
    // Nobody reads the result of a cancelled call, so a message would be lost in it.
    return {
      isError: result.isError,
      content: signal.aborted ? [] : host.chat.attachTo(result.content, caller),
    };
  });

  return server;
}
