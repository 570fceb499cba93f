import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

interface SiteFile {
  readonly type: string;
  readonly body: Uint8Array | string;
}

/** Everything that is served, by URL path. No request ever reaches the disk. */
export type Site = ReadonlyMap<string, SiteFile>;

async function fileAt(path: string, type: string): Promise<SiteFile> {
  return { type, body: await readFile(new URL(path, import.meta.url)) };
}

async function bundlePage(): Promise<SiteFile> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("page/main.ts", import.meta.url))],
    bundle: true,
    format: "esm",
    loader: { ".lua": "text", ".html": "text" },
    tsconfigRaw: {}, // so that samplepoint/lua is the built package, as it is for a user
    write: false,
  });
  return { type: "text/javascript", body: outputFiles.map(({ text }) => text).join("") };
}

export async function buildSite(): Promise<Site> {
  return new Map([
    ["/", await fileAt("page/index.html", "text/html; charset=utf-8")],
    ["/style.css", await fileAt("page/style.css", "text/css")],
    ["/main.js", await bundlePage()],
    ["/lua-perf.wasm", await fileAt("../../dist/wasm/lua-perf.wasm", "application/wasm")],
  ]);
}
