/** A greeting is this, a cookie, a process id and two spare bytes. */
const GREETING_MAGIC = "ADVR_V1\0";
const COOKIE_SIZE = 16;
const PID_OFFSET = GREETING_MAGIC.length + COOKIE_SIZE;
export const GREETING_SIZE = 34;
/** Tools take a process id for a positive 32-bit number. */
export const MAX_PID = 2 ** 31 - 1;

/** How tools tell one runtime from another. */
export interface Identity {
  readonly pid: number;
  readonly cookie: Uint8Array;
  readonly greeting: Uint8Array<ArrayBuffer>;
}

/** Undefined outside Node. A bundler's stand-in for `process` has no id. */
export function nodeProcessId(): number | undefined {
  return (globalThis as { process?: { pid?: number } }).process?.pid;
}

export function createIdentity(): Identity {
  const pid = nodeProcessId() ?? 1 + Math.floor(Math.random() * MAX_PID);
  const cookie = crypto.getRandomValues(new Uint8Array(COOKIE_SIZE));

  const greeting = new Uint8Array(GREETING_SIZE);
  greeting.set(new TextEncoder().encode(GREETING_MAGIC));
  greeting.set(cookie, GREETING_MAGIC.length);
  new DataView(greeting.buffer).setUint32(PID_OFFSET, pid, true);
  return { pid, cookie, greeting };
}

/** The cookie as text, or undefined if the bytes are no greeting. */
export function cookieIn(greeting: Uint8Array): string | undefined {
  const magic = new TextDecoder().decode(greeting.subarray(0, GREETING_MAGIC.length));
  const cookie = greeting.subarray(GREETING_MAGIC.length, PID_OFFSET);
  return magic === GREETING_MAGIC ? cookie.join() : undefined;
}
