// What no script can find out about a page, and the protocol can.

import type { PageDocument } from '../page-document.ts';

const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);

const WITHOUT_CHILDREN = {
  serialization: 'deep',
  maxDepth: 2,
  additionalParameters: { maxNodeDepth: 0 },
} as const;

/** Listing the page's listeners through a handle from our isolated world can crash the page later on. */
async function pagesOwnHandle(document: PageDocument): Promise<string | undefined> {
  const { deepSerializedValue } = await document.evaluate('document()', {
    serializationOptions: WITHOUT_CHILDREN,
  });
  const { backendNodeId } = deepSerializedValue?.value ?? {};
  return (await document.session.send('DOM.resolveNode', { backendNodeId })).object.objectId;
}

/** Tells the reader which elements listen for a press. */
export async function markListeners(document: PageDocument): Promise<void> {
  document.handle ??= await pagesOwnHandle(document);
  const everywhere = { objectId: document.handle ?? '', depth: -1, pierce: true };
  const { listeners } = await document.session.send('DOMDebugger.getEventListeners', everywhere);
  const nodes = new Set(
    listeners.flatMap(({ type, backendNodeId }) => (PRESSES.has(type) && backendNodeId) || []),
  );
  const unknown = [...nodes].filter((node) => !document.knownListeners.has(node));
  if (unknown.length) await document.handOver('markListening', unknown);
  document.knownListeners = nodes;
}

interface SerializedHost {
  value?: { shadowRoot?: { value?: { backendNodeId: number } } | null };
}

/** Hands the reader the closed shadow roots of the elements that it suspects. Returns whether there were any. */
export async function openClosedRoots(document: PageDocument): Promise<boolean> {
  const { deepSerializedValue, objectId = '' } = await document.evaluate('takeSuspectedHosts()', {
    serializationOptions: WITHOUT_CHILDREN,
  });
  document.session.post('Runtime.releaseObject', { objectId });
  const hosts: SerializedHost[] = deepSerializedValue?.value ?? [];
  const roots = hosts.flatMap((host) => host.value?.shadowRoot?.value?.backendNodeId ?? []);
  if (roots.length) await document.handOver('keepClosedRoots', roots);
  return roots.length > 0;
}
