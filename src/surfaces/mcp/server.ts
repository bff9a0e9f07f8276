import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { catalog } from '../../actions/catalog.ts';
import type { Caller } from '../../core/caller.ts';
import { version } from '../../core/version.ts';
import type { Host } from '../../host/host.ts';
import { instructionsFor } from './instructions.ts';
import { reportProgress } from './progress.ts';
import { toolNameOf, toolOf } from './tools.ts';

/** The one MCP server behind every transport and protocol revision. */
export function createMcpServer(host: Host, currentCaller: () => Caller): Server {
  const server = new Server(
    { name: 'handspan', version },
    { capabilities: { tools: {} }, instructions: instructionsFor(host.groupsFor(currentCaller())) },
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
    const { isError, content } = await host.invoke({
      group: group.name,
      args: params.arguments ?? {},
      caller,
      signal: context.mcpReq.signal,
      onProgress: progress?.onProgress,
    });
    progress?.stop();
    return { isError, content };
  });

  return server;
}
