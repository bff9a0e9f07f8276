import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** Like `fetch`, which does not let a test set Host, the source address or the trusted certificate. */
export function request(url, { body = undefined, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const client = String(url).startsWith('https') ? https : http;
    client
      .request(url, { agent: false, ...options }, async (response) => {
        const bytes = await buffer(response);
        resolve({ status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() });
      })
      .on('error', reject)
      .end(body);
  });
}

export function postMcp(base, token, message, { headers = {}, ...options } = {}) {
  return request(`${base}/mcp`, {
    method: 'POST',
    body: typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    ...options,
  });
}

export const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};
