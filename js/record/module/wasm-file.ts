// Finds and reads a .wasm, in Node, a page, a Worker, or Electron.

/** One letter before the colon is a drive of Windows. */
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i;
/** Where Vite's development server keeps the JavaScript that it has taken out of packages. */
const VITE_DEPENDENCY = /^https?:.*\/deps\/[^/]+\.js(\?|$)/;

/** Electron's pages and Workers may have Node's `process`, but cannot import Node's modules. */
export function isNode(): boolean {
  const { process } = globalThis as { process?: { versions?: { node?: string }; type?: string } };
  return process?.versions?.node !== undefined && !/^(renderer|worker)$/.test(process.type ?? "");
}

/** Through a variable, so that a bundler does not try to follow it. */
export function importUnbundled(specifier: string): Promise<unknown> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}

/** Where dist/wasm/`name`.wasm is served, given the URL that a module of ours has made for it. */
export async function shippedWasmUrl(name: string, url: URL): Promise<URL | string> {
  const path = `/dist/wasm/${name}.wasm`;
  if (!VITE_DEPENDENCY.test(import.meta.url) || url.pathname.endsWith(path)) {
    return url;
  }
  // Before version 8, Vite moves a module without mending its URLs. Its server knows the way.
  const base = (import.meta as { env?: { BASE_URL?: string } }).env?.BASE_URL;
  if (base === undefined) {
    return url;
  }
  const asset = await importUnbundled(`${base}@id/samplepoint${path}?url`);
  return (asset as { default: string }).default;
}

/** In Node, what is no URL is a path. */
export async function readWasm(location: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  const scheme = URL_SCHEME.exec(String(location))?.[0].toLowerCase();
  if (isNode() && (scheme === undefined || scheme === "file:")) {
    const fs = (await importUnbundled("node:fs/promises")) as typeof import("node:fs/promises");
    return fs.readFile(scheme === undefined ? location : new URL(location));
  }
  const response = await fetch(location);
  if (!response.ok) {
    throw new Error(`the server answered ${String(response.status)}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
