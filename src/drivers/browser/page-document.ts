import { randomBytes } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import { CdpError, type Session } from './cdp.ts';
import type { Answer, PageApi } from './page/api.ts';
import { type PageScript, pageFunction } from './page-scripts.ts';

/** Something about an element that stops a step. The message reads on from the element's name. */
export class Obstacle extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** One document of one frame, reached through our reader in an isolated world. */
export class PageDocument {
  /** The refs given out for this document's elements, by their ids. */
  readonly refs = new Map<number, string>();
  /** Nodes whose listeners the reader has been told of. */
  knownListeners = new Set<number>();
  /** A protocol handle on the document's node, once one has been needed. */
  handle: string | undefined;

  private constructor(
    readonly session: Session,
    private readonly contextId: number,
    readonly name: string,
  ) {}

  static async open(session: Session, frameId: string, timerChannel: string): Promise<PageDocument> {
    const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'handspan' });
    const readerName = `r${randomBytes(6).toString('hex')}`;
    const document = new PageDocument(session, world.executionContextId, readerName);
    // The long script is the same text for every document, so the browser compiles it only once.
    document.run(`void (globalThis.startReader = ${pageFunction('reader')})`);
    document.run(`startReader("${timerChannel}", "${readerName}")`);
    return document;
  }

  async call<M extends keyof PageApi>(
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    const { value } = await this.evaluate(`answer("${method}", ${JSON.stringify(args)})`, {
      awaitPromise: true,
    });
    const answer: Answer = JSON.parse(value);
    if (!('obstacle' in answer)) return answer.value as Awaited<ReturnType<PageApi[M]>>;
    if (answer.obstacle !== 'needs_script') throw new Obstacle(answer.obstacle, answer.message);
    this.run(`${pageFunction(answer.message as PageScript)}()`);
    return this.call(method, ...args);
  }

  /** Evaluates a member of the reader. */
  async evaluate(member: string, options: Partial<Protocol.Runtime.EvaluateRequest> = {}) {
    const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', {
      expression: `${this.name}.${member}`,
      contextId: this.contextId,
      ...options,
    });
    if (!exceptionDetails) return result;
    const description = exceptionDetails.exception?.description ?? exceptionDetails.text;
    // A new process numbers its contexts afresh, so ours may now be another document's.
    if (description.includes(`${this.name} is not defined`)) throw new CdpError('The document has gone.');
    throw new Error(`The page reader failed: ${description}`);
  }

  /** Runs `use` with a protocol handle on the value of a member of the reader. */
  async withHandle<T>(member: string, use: (objectId: string) => Promise<T>): Promise<T> {
    const { objectId = '' } = await this.evaluate(member);
    try {
      return await use(objectId);
    } finally {
      this.session.post('Runtime.releaseObject', { objectId });
    }
  }

  /** Passes a node that only the protocol can name to the reader. */
  async handOver<M extends 'idOf' | 'keepClosedRoot' | 'markListening'>(
    method: M,
    backendNodeId: number,
  ): Promise<ReturnType<PageApi[M]>> {
    const { object } = await this.session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: this.contextId,
    });
    const { objectId = '' } = object;
    const functionDeclaration = `function () { return ${this.name}.${method}(this); }`;
    const called = this.session.send('Runtime.callFunctionOn', { objectId, functionDeclaration });
    this.session.post('Runtime.releaseObject', { objectId });
    return (await called).result.value;
  }

  private run(expression: string): void {
    this.session.post('Runtime.evaluate', { expression, contextId: this.contextId });
  }
}
