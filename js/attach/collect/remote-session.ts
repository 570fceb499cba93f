import { addAbortSignal, type Duplex, type Readable } from "node:stream";
import { exchange, type Provider, resumeRuntime, startTracing, stopTracing } from "./commands.js";

/** Makes the connection for one command. */
export type Connect = (signal: AbortSignal) => Promise<Duplex>;

/** A session in another process or a tab. */
export interface RemoteSession {
  /** Ends after `stop`, or when the other side goes away. */
  readonly trace: Readable;
  /** Lets a program go on that was waiting to be traced from its start. */
  resume(): Promise<void>;
  stop(): Promise<void>;
}

/** Aborting `signal` drops every connection, which also ends the session. */
export async function startRemoteSession(
  connect: Connect,
  providers: readonly Provider[],
  signal: AbortSignal,
): Promise<RemoteSession> {
  const open = async (): Promise<Duplex> =>
    addAbortSignal(signal, await connect(signal)).on("error", () => undefined);

  const send = async (command: Buffer): Promise<void> => {
    const connection = await open();
    await exchange(connection, command).finally(() => connection.destroy());
  };

  const command = startTracing(providers);
  const trace = await open();
  const sessionId = await exchange(trace, command);
  return {
    trace,
    resume: () => send(resumeRuntime()),
    stop: () => send(stopTracing(sessionId)),
  };
}
