import type { Session } from './cdp.ts';

/**
 * Saves a PDF that a tab is about to show: the viewer tells an agent nothing, and a file can be read.
 * The browser's own setting for this also empties `navigator.plugins`, which marks it as a bot.
 */
export function savePdfPages(session: Session, mainId: string): void {
  session.on('Fetch.requestPaused', ({ requestId, frameId, responseStatusCode, responseHeaders = [] }) => {
    const isPdf = responseHeaders.some(({ name, value }) =>
      /^content-type: *application\/pdf/i.test(`${name}:${value}`),
    );
    if (!isPdf || frameId !== mainId) return session.post('Fetch.continueRequest', { requestId });
    const isDisposition = ({ name }: { name: string }) => /^content-disposition$/i.test(name);
    const naming =
      responseHeaders.find(isDisposition)?.value.replace(/^\s*(inline|attachment)\s*;?/i, '') ?? '';
    session.post('Fetch.continueResponse', {
      requestId,
      responseCode: responseStatusCode,
      responseHeaders: [
        ...responseHeaders.filter((header) => !isDisposition(header)),
        { name: 'Content-Disposition', value: `attachment; ${naming}` },
      ],
    });
  });
  session.post('Fetch.enable', { patterns: [{ resourceType: 'Document', requestStage: 'Response' }] });
}
