import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { toolNames } from '../support/fixture.ts';
import { agentOf, createSandbox, MAIN } from '../support/sandbox.ts';

const MCP_REMOTE = fileURLToPath(new URL('../../node_modules/.bin/mcp-remote', import.meta.url));

const sandbox = createSandbox();
let url: string;
let authorization: string;
beforeAll(async () => {
  authorization = `Bearer ${await sandbox.token('a')}`;
  ({ url } = await sandbox.serve());
});
afterAll(() => sandbox.dispose());

const spawned = (...args) =>
  new StdioClientTransport({
    command: process.execPath,
    args,
    env: sandbox.env,
    cwd: sandbox.work,
    stderr: 'ignore',
  });
const viaMcpRemote = (path, transport) =>
  spawned(MCP_REMOTE, url + path, '--transport', transport, '--header', `Authorization:${authorization}`);
const withToken = () => ({ requestInit: { headers: { authorization } } });

test.each([
  ['stdio', () => spawned(MAIN)],
  ['Streamable HTTP', () => new StreamableHTTPClientTransport(new URL('/mcp', url), withToken())],
  ['SSE', () => new SSEClientTransport(new URL('/sse', url), withToken())],
  ['mcp-remote and HTTP', () => viaMcpRemote('/mcp', 'http-only')],
  ['mcp-remote and SSE', () => viaMcpRemote('/sse', 'sse-only')],
])('the v1 SDK client works over %s', async (name, transport) => {
  const client = new Client({ name: 'v1', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(transport());
  const agent = agentOf(client);
  expect(await toolNames(agent)).toContain('remote_files');
  await agent.call('files', 'write', { path: name, content: 'written' });
  expect(readFileSync(join(sandbox.work, name), 'utf8')).toBe('written');
});
