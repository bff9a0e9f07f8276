// What no script can find out about a page, and the protocol can.

import { unlessGone } from '../cdp.ts';
import type { PageDocument } from '../page-document.ts';

const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);

/** Tells the reader which elements listen for a press. */
export async function markListeners(document: PageDocument): Promise<void> {
  document.handle ??= (await document.evaluate('document()')).objectId;
  const everywhere = { objectId: document.handle ?? '', depth: -1, pierce: true };
  const { listeners } = await document.session.send('DOMDebugger.getEventListeners', everywhere);
  const nodes = new Set(
    listeners.flatMap(({ type, backendNodeId }) => (PRESSES.has(type) && backendNodeId) || []),
  );
  const unknown = [...nodes].filter((node) => !document.knownListeners.has(node));
  await Promise.all(unknown.map((node) => document.handOver('markListening', node).catch(unlessGone)));
  document.knownListeners = nodes;
}

interface SerializedHost {
  value?: { shadowRoot?: { value?: { backendNodeId: number } } | null };
}

/** Hands the reader the closed shadow roots of the elements that it suspects. Returns whether there were any. */
export async function openClosedRoots(document: PageDocument): Promise<boolean> {
  const { deepSerializedValue, objectId = '' } = await document.evaluate('takeSuspectedHosts()', {
    serializationOptions: { serialization: 'deep', maxDepth: 2, additionalParameters: { maxNodeDepth: 0 } },
  });
  document.session.post('Runtime.releaseObject', { objectId });
  const hosts: SerializedHost[] = deepSerializedValue?.value ?? [];
  const roots = hosts.flatMap((host) => host.value?.shadowRoot?.value?.backendNodeId ?? []);
  await Promise.all(roots.map((root) => document.handOver('keepClosedRoot', root).catch(unlessGone)));
  return roots.length > 0;
}
