// Uses the person's own running browser, which asks them before it lets anything in.

import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ActionError } from '../../core/errors.ts';
import type { Folders } from '../../core/service.ts';
import { Connection, type Link } from './cdp.ts';

const CONSENT_MS = 120_000;

export const HOW_TO_CONSENT =
  'In that browser (Chrome 144 or later), open chrome://inspect/#remote-debugging, turn it on, and choose Allow when it asks.';

/** No profile can have this name. */
const choiceFile = (folders: Folders) => join(folders.profiles, 'attached.txt');

/** The data folder of the browser that the person chose to share, if any. */
export const attachedFolder = (folders: Folders): string | undefined =>
  existsSync(choiceFile(folders)) ? readFileSync(choiceFile(folders), 'utf8') : undefined;

export function setAttachedFolder(folders: Folders, folder: string | undefined): void {
  mkdirSync(folders.profiles, { recursive: true, mode: 0o700 });
  if (folder) writeFileSync(choiceFile(folders), folder, { mode: 0o600 });
  else rmSync(choiceFile(folders), { force: true });
}

/** A browser writes this file while it accepts debugging. */
export const endpointFile = (folder: string) => join(folder, 'DevToolsActivePort');

export async function attach(folder: string): Promise<Link> {
  const { WebSocket } = await import('ws');
  try {
    const [port, path] = readFileSync(endpointFile(folder), 'utf8').split(/\r?\n/);
    const options = { handshakeTimeout: CONSENT_MS, perMessageDeflate: false, maxPayload: 0 };
    const socket = new WebSocket(`ws://127.0.0.1:${Number(port)}${path}`, options);
    await once(socket, 'open');
    const connection = new Connection((text) => socket.send(text));
    socket.on('message', (data) => connection.receive(String(data)));
    socket.on('error', () => socket.terminate());
    const closed = new Promise((resolve) => socket.once('close', resolve)).then(() => connection.end());
    return {
      root: connection.root,
      close() {
        socket.close();
        return closed;
      },
    };
  } catch (cause) {
    throw new ActionError('attach_failed', {
      message: `The person's own browser (${folder}) is not running, or did not allow remote debugging.`,
      next: `${HOW_TO_CONSENT} \`handspan login --detach\` goes back to handspan's own profile.`,
      cause,
    });
  }
}
