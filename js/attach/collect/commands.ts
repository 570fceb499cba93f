// The tool's half of .NET's diagnostics protocol: three commands, and their replies.
import type { Duplex } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../../record/diagnostics/transport.js";
import { readExactly } from "./streams.js";

const MAGIC = Buffer.from("DOTNET_IPC_V1\0");
const SIZE_OFFSET = 14;
const ID_OFFSET = 17;
const HEADER_SIZE = 20;
const REPLY_OK = 0;

const STOP_TRACING = [2, 1] as const;
const COLLECT_TRACING_2 = [2, 3] as const;
const RESUME_RUNTIME = [4, 1] as const;

const BUFFER_MB = 256;
const NETTRACE_FORMAT = 1;
const WITH_RUNDOWN = Buffer.of(1);
const ALL_KEYWORDS = Buffer.alloc(8, 0xff);
const VERBOSE = 5;

const REFUSALS = new Map([
  [0x80070057, "it refused the settings; check the callspec"],
  [0x8007000e, "it is out of memory, or has 64 sessions already"],
]);

/** The other side did not do what was asked. The message says why. */
export class CommandError extends Error {
  override readonly name = "CommandError";
}

export interface Provider {
  readonly name: string;
  /** Those that are undefined are left out. None may hold a double quote. */
  readonly settings?: Readonly<Record<string, string | number | undefined>>;
}

function u32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function text(value: string): Buffer[] {
  return [u32(value.length + 1), Buffer.from(`${value}\0`, "utf16le")];
}

function message(command: readonly [set: number, id: number], ...fields: Buffer[]): Buffer {
  const bytes = Buffer.concat([MAGIC, Buffer.of(0, 0, ...command, 0, 0), ...fields]);
  if (bytes.length > MAX_MESSAGE_BYTES) {
    throw new CommandError("the settings take more than 64 KiB");
  }
  bytes.writeUInt16LE(bytes.length, SIZE_OFFSET);
  return bytes;
}

function encodeProvider({ name, settings = {} }: Provider): Buffer[] {
  const pairs = Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${typeof value === "string" ? `"${value}"` : value}`,
  );
  return [ALL_KEYWORDS, u32(VERBOSE), ...text(name), ...text(pairs.join(";"))];
}

/** The reply holds the session's id, and the trace follows it. */
export function startTracing(providers: readonly Provider[]): Buffer {
  const fields = [u32(BUFFER_MB), u32(NETTRACE_FORMAT), WITH_RUNDOWN, u32(providers.length)];
  return message(COLLECT_TRACING_2, ...fields, ...providers.flatMap(encodeProvider));
}

export function stopTracing(sessionId: Buffer): Buffer {
  return message(STOP_TRACING, sessionId);
}

export function resumeRuntime(): Buffer {
  return message(RESUME_RUNTIME);
}

async function receive(connection: Duplex, size: number): Promise<Buffer> {
  const bytes = await readExactly(connection, size);
  if (bytes === undefined) {
    throw new CommandError("it closed the connection without an answer");
  }
  return bytes;
}

/** Sends a command and returns the payload of its reply. */
export async function exchange(connection: Duplex, command: Buffer): Promise<Buffer> {
  connection.write(command);
  const header = await receive(connection, HEADER_SIZE);
  const size = header.readUInt16LE(SIZE_OFFSET);
  if (!header.subarray(0, MAGIC.length).equals(MAGIC) || size < HEADER_SIZE) {
    throw new CommandError("it does not speak the diagnostics protocol");
  }
  const payload = await receive(connection, size - HEADER_SIZE);
  if (header[ID_OFFSET] !== REPLY_OK) {
    const code = payload.length >= 4 ? payload.readUInt32LE() : 0;
    throw new CommandError(REFUSALS.get(code) ?? `it answered with error 0x${code.toString(16)}`);
  }
  return payload;
}
