// One request to Pyroscope, tried again for as long as that may help.

import { printable } from "../../base/text.js";
import type { Address } from "./address.js";

const MAX_ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
/** A server that asks for more than this is not waited for. */
const LONGEST_WAIT_MS = 30_000;
const TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 5;
const MAX_ANSWER_BYTES = 64 * 1024;
const MAX_QUOTED_LENGTH = 600;

const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
/** The others would turn the POST into a GET. */
const REDIRECTS_THAT_POST = [307, 308];

/** Pyroscope did not take a profile. The message holds no credentials. */
export class PyroscopeError extends Error {
  override readonly name = "PyroscopeError";
  /** HTTP's status, or undefined if there was no answer. */
  readonly status: number | undefined;

  constructor(message: string, status: number | undefined) {
    super(message);
    this.status = status;
  }
}

interface Failure {
  readonly status?: number;
  /** It follows the server's name. */
  readonly reason: string;
  readonly retryAfterMs?: number;
}

export async function post(address: Address, body: string): Promise<void> {
  for (let attempts = 1; ; attempts++) {
    const failure = await attempt(address, body).catch(failureToConnect);
    if (failure === undefined) {
      return;
    }
    const { status, reason, retryAfterMs = 0 } = failure;
    // At random, so that machines which failed together do not come back together.
    const waitMs = Math.max(
      retryAfterMs,
      FIRST_WAIT_MS * 2 ** (attempts - 1) * (1 + Math.random()),
    );
    const mayPass = status === undefined || PASSING_STATUSES.includes(status);
    if (!mayPass || attempts === MAX_ATTEMPTS || waitMs > LONGEST_WAIT_MS) {
      const said = address.withoutSecrets(reason).trim().slice(0, MAX_QUOTED_LENGTH);
      const tries = attempts > 1 ? ` (tried ${attempts} times)` : "";
      throw new PyroscopeError(`${address.url.origin} ${printable(said)}${tries}`, status);
    }
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}

/** `fetch` would follow a redirect anywhere, with all headers but `Authorization`. */
async function attempt(
  { url: first, headers }: Address,
  body: string,
): Promise<Failure | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let url = first;
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "manual",
    });
    // The status stands even if the rest is cut off: to try an accepted profile again would double it.
    const answer = await beginningOf(response).catch(() => "");
    const { status } = response;
    const location = status >= 300 && status < 400 ? response.headers.get("Location") : null;
    if (location === null || !URL.canParse(location, url)) {
      return failureIn(response, answer);
    }
    url = new URL(location, url);
    const isOwn = url.origin === first.origin && url.username === "" && url.password === "";
    if (!isOwn || !REDIRECTS_THAT_POST.includes(status) || redirects === MAX_REDIRECTS) {
      return { status, reason: `redirects to ${url.origin}${url.pathname}, which is not followed` };
    }
  }
}

function failureIn({ ok, status, type, headers }: Response, answer: string): Failure | undefined {
  if (type === "opaqueredirect") {
    return { status, reason: "redirects elsewhere, which is not followed" };
  }
  if (!ok) {
    const reason = [`answered ${status}`, messageIn(answer)].filter(Boolean).join(": ");
    return { status, reason, retryAfterMs: waitMsOf(headers.get("Retry-After") ?? "") };
  }
  // Many sites answer any path with their front page, or with one for logging in.
  return headers.get("Content-Type")?.startsWith("text/html")
    ? { status, reason: "answered with a web page, so it is not Pyroscope" }
    : undefined;
}

function failureToConnect(error: Error): Failure {
  const { message, code } = (error.cause ?? error) as { message?: string; code?: unknown };
  return error.name === "TimeoutError"
    ? { reason: `did not answer within ${TIMEOUT_MS / 1000} s` }
    : { reason: `cannot be reached: ${message || String(code)}` };
}

async function beginningOf({ body }: Response): Promise<string> {
  const reader = body?.getReader();
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; reader !== undefined && size < MAX_ANSWER_BYTES;) {
    const { value } = await reader.read();
    if (value === undefined) {
      break;
    }
    pieces.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Blob(pieces).text();
}

/** Pyroscope's own errors are JSON. A proxy's may be anything. */
function messageIn(answer: string): string {
  try {
    const parsed = JSON.parse(answer) as { message?: unknown };
    // Written anew, so that no secret is spelt with escapes.
    return typeof parsed.message === "string" ? parsed.message : JSON.stringify(parsed);
  } catch {
    return answer;
  }
}

/** The header has seconds, or a date. */
function waitMsOf(retryAfter: string): number {
  return (
    (/^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) ||
    0
  );
}
