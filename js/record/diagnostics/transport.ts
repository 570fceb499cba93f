/** No message is longer, and a tool may send only one. */
export const MAX_MESSAGE_BYTES = 0xffff;
/** Of one port, at once. */
export const MAX_CONNECTIONS = 128;

/** One stream of bytes to a tool. It carries one command, and then the reply or a trace. */
export interface Connection {
  /** Takes over `bytes`. It never throws, and may be called in the middle of a script. */
  send(bytes: Uint8Array<ArrayBuffer>): void;
  /** Ends the stream after what was sent. It is called once, even if the tool has gone. */
  close(): void;
  /** How much was sent but has not left yet. While that is too much, a session drops events. */
  readonly bufferedAmount: number;
}

/** Never call these from inside a Connection's own methods. */
export interface ConnectionListener {
  /** Where one piece ends and the next begins means nothing. */
  onData(bytes: Uint8Array): void;
  /** The tool has gone. */
  onClose(): void;
}

/** What a transport brings its connections to. */
export interface TransportHost {
  /** The first bytes on a connection that we have dialled. */
  readonly greeting: Uint8Array<ArrayBuffer>;
  accept(connection: Connection): ConnectionListener;
  /** Ends the traces, and then closes the port. For a transport that is about to stop working. */
  close(): void;
}

/** A transport that is open. */
export interface Port {
  /** Whether `deliver` has anything to do. A busy script asks this very often. */
  hasMail?(): boolean;
  /** Calls the listeners now, for a transport that can receive while the event loop stands still. */
  deliver?(): void;
  /** Its connections have been closed already. */
  close(): void;
}

export type Transport = (host: TransportHost) => Port | Promise<Port>;
