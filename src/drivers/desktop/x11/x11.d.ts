/** The part of the untyped `x11` package that the driver uses. */
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Socket } from 'node:net';

  /** Returning true says that an error has been dealt with. */
  export type Done<T = void> = (error: Error | null | undefined, reply: T) => boolean;

  export interface Property {
    type: number;
    bytesAfter: number;
    data: Buffer;
  }

  export interface SelectionEvent {
    time: number;
    requestor: number;
    selection: number;
    target: number;
    property: number;
  }

  export type XEvent =
    | { name: 'ClientMessage'; message_type: number; data: number[] }
    | { name: 'ConfigureNotify'; wid: number; width: number }
    | { name: 'DamageNotify'; damage: number; area: { x: number; y: number; w: number; h: number } }
    | { name: 'PropertyNotify'; wid: number; atom: number; state: number; time: number }
    | ({ name: 'SelectionNotify' } & SelectionEvent)
    | ({ name: 'SelectionRequest' } & SelectionEvent);

  export interface Segment {
    size: number;
    buffer: Buffer;
    detach(): void;
    getImage(
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      format: number,
      offset: number,
      done: Done<unknown>,
    ): void;
  }

  export interface Extensions {
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
    };
    shm: { createSegment(size: number, done: Done<Segment>): void };
    xinerama: { QueryScreens(done: Done<{ x: number; y: number; width: number; height: number }[]>): void };
    xkb: {
      majorOpcode: number;
      GetState(device: number, done: Done<{ lockedMods: number; lockedGroup: number }>): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: number,
        latches: number,
        latchGroup: boolean,
        groupLatch: number,
      ): void;
    };
    xtest: {
      FakeInput(type: number, detail: number, time: number, root: number, x: number, y: number): void;
    };
  }

  export interface Client extends EventEmitter {
    stream?: Socket;
    atoms: Record<string, number>;
    seq_num: number;
    replies: Record<number, [((reply: Buffer) => Buffer) | null, Done<Buffer>]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
    require<Name extends keyof Extensions>(name: Name, done: Done<Extensions[Name]>): void;
    AllocID(): number;
    ReleaseID(id: number): void;
    ChangeProperty(
      mode: number,
      window: number,
      name: number,
      type: number,
      bits: number,
      data: Buffer | number[],
    ): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    ConfigureWindow(window: number, values: Record<string, number>): void;
    ConvertSelection(
      requestor: number,
      selection: number,
      target: number,
      property: number,
      time: number,
    ): void;
    CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number): void;
    DestroyWindow(window: number): void;
    GetGeometry(
      window: number,
      done: Done<{ xPos: number; yPos: number; width: number; height: number; borderWidth: number }>,
    ): void;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      done: Done<{ data: Buffer }>,
    ): void;
    GetInputFocus(done: Done<{ focus: number }>): void;
    GetPointerMapping(done: Done<number[]>): void;
    GetProperty(
      remove: number,
      window: number,
      name: number,
      type: number,
      offset: number,
      words: number,
      done: Done<Property>,
    ): void;
    GetWindowAttributes(
      window: number,
      done: Done<{ mapState: number; klass: number; overrideRedirect: number }>,
    ): void;
    InternAtom(onlyIfExists: boolean, name: string, done: Done<number>): void;
    QueryExtension(name: string, done: Done<{ present: number }>): void;

    QueryPointer(window: number, done: Done<{ rootX: number; rootY: number; child: number }>): void;
    QueryTree(window: number, done: Done<{ parent: number; children: number[] }>): void;
    SendClientMessage(to: number, about: number, type: number, bits: 32, data: number[], mask?: number): void;
    SendEvent(to: number, propagate: number, mask: number, event: XEvent): void;
    SetInputFocus(window: number, revertTo: number): void;
    SetSelectionOwner(owner: number, selection: number, time: number): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      done: Done<{ child: number; destX: number; destY: number }>,
    ): void;
  }

  export interface Visual {
    red_mask: number;
    green_mask: number;
    blue_mask: number;
  }

  export interface Display {
    client: Client;
    resource_mask: number;
    format: Record<number, { bits_per_pixel: number }>;
    screen: {
      root: number;
      root_depth: number;
      root_visual: number;
      depths: Record<number, Record<number, Visual>>;
    }[];
  }

  const x11: {
    createClient(options: object, done: (error: Error | undefined, display: Display) => void): Client;
    parseDisplay(display: string): { displayNum: string; screenNum: string | 0 };
    eventMask: Record<'PropertyChange' | 'StructureNotify' | 'SubstructureNotify', number>;
    keySyms: Record<string, { code: number; description: string | null }>;
  };
  export default x11;
}
