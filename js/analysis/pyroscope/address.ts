// Where to push, and with what credentials. No error here repeats what it was given.

const PUSH_PATH = "/push.v1.PusherService/Push";
/** Hiding anything shorter would garble a message, and keep no secret. */
const SHORTEST_SECRET = 3;

export type Environment = Readonly<Record<string, string | undefined>>;

export class Address {
  /** It has no user or password, but its query may hold a key. */
  readonly url: URL;
  readonly headers: Headers;
  /** Longest first, since one may hold another. */
  readonly #secrets: readonly string[];

  /** Credentials in `headers` win over those in the URL, and those over the environment's. */
  constructor(url: string | URL, headers: HeadersInit | undefined, environment: Environment) {
    this.url = parseUrl(url);
    const [user = "", password = ""] = [this.url.username, this.url.password].map(unescaped);
    this.url.username = "";
    this.url.password = "";
    this.url.pathname = this.url.pathname.replace(/\/*$/, "").replace(PUSH_PATH, "") + PUSH_PATH;

    const defaults = {
      Authorization: basic(user, password) ?? authorizationIn(environment),
      "X-Scope-OrgID": environment.PYROSCOPE_TENANT_ID,
    };
    this.headers = parseHeaders(headers, "headers");
    for (const [name, value] of Object.entries(defaults)) {
      if (value && !this.headers.has(name)) {
        this.headers.set(name, parseHeaders({ [name]: value }, "the environment").get(name) ?? "");
      }
    }
    this.#secrets = [...this.headers.values(), ...this.url.searchParams.values()]
      .flatMap(secretsIn)
      .flatMap((secret) => [secret, encodeURI(secret), encodeURIComponent(secret)])
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
    this.headers.set("Content-Type", "application/json");
  }

  /** For what a server says, since some repeat the request. */
  withoutSecrets(text: string): string {
    return this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
  }
}

function parseUrl(url: string | URL): URL {
  // In a page it may be relative.
  const base = (globalThis as Partial<typeof globalThis>).location?.href;
  const text = typeof url === "string" || url instanceof URL ? String(url) : "";
  const parsed = text !== "" && URL.canParse(text, base) ? new URL(text, base) : undefined;
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") {
    throw new TypeError("url must be an http or https address, such as http://localhost:4040");
  }
  // The password would otherwise pass for a port, and be printed.
  if ((parsed.pathname + parsed.search + parsed.hash).includes("@")) {
    throw new TypeError("url has an @ after its host; in a password, percent-encode /, ? and #");
  }
  return parsed;
}

function parseHeaders(headers: HeadersInit | undefined, source: string): Headers {
  // An unset variable would otherwise be sent as the text "undefined".
  const isRecord = typeof headers === "object" && headers !== null && !(Symbol.iterator in headers);
  try {
    return new Headers(
      isRecord ? Object.entries(headers).filter(([, value]) => value !== undefined) : headers,
    );
  } catch {
    throw new TypeError(`a name or value in ${source} cannot be sent as an HTTP header`);
  }
}

/** A password may hold a `%` that escapes nothing. */
function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function base64Of(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function basic(user = "", password = ""): string | undefined {
  return user || password
    ? `Basic ${base64Of(new TextEncoder().encode(`${user}:${password}`))}`
    : undefined;
}

function authorizationIn(environment: Environment): string | undefined {
  const token = environment.PYROSCOPE_AUTH_TOKEN;
  return (
    basic(environment.PYROSCOPE_BASIC_AUTH_USER, environment.PYROSCOPE_BASIC_AUTH_PASSWORD) ??
    (token && `Bearer ${token}`)
  );
}

/** The value, what follows a scheme such as `Bearer`, and the user and password under `Basic`. */
function secretsIn(value: string): string[] {
  const [, scheme = "", token = ""] = /^(\S+) +(.*)$/.exec(value) ?? [];
  try {
    const bytes = Uint8Array.from(/^basic$/i.test(scheme) ? atob(token) : "", (c) =>
      c.charCodeAt(0),
    );
    return [value, token, ...new TextDecoder().decode(bytes).split(/:(.*)/s)];
  } catch {
    return [value, token]; // it was not base64
  }
}
