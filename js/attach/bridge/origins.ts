// A browser lets any site open a WebSocket to this machine, but says truthfully which site it is.

const LOCAL_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
/** What a sandboxed frame of any site sends, and so does a page opened from a file. */
const OPAQUE_ORIGIN = "null";

/** `text` as a browser would send it, or undefined if it is not an origin. */
export function normalOrigin(text: string): string | undefined {
  if (!URL.canParse(text)) {
    return text === OPAQUE_ORIGIN ? text : undefined;
  }
  const { protocol, host, href } = new URL(text);
  const origin = `${protocol}//${host}`;
  const isOnlyOrigin = href === origin || href === `${origin}/`;
  return isOnlyOrigin && !host.includes("*") ? origin : undefined;
}

/** A client that gives no origin is not a browser, and so is a program on this machine. */
export function isAllowedOrigin(origin: string | undefined, listed: readonly string[]): boolean {
  if (origin === undefined || listed.includes(origin)) {
    return true;
  }
  const url = URL.canParse(origin) ? new URL(origin) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && LOCAL_HOST.test(url.hostname);
}
