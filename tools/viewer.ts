// Bundles js/analysis/viewer/page into one HTML file, to which the CLI adds a trace's data.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeAtomically } from "./files.js";
import { distFolder, projectRoot } from "./locations.js";

export const viewerTemplatePath = join(distFolder, "analysis", "viewer", "template.html");

const pageFolder = join(projectRoot, "js", "analysis", "viewer", "page");

export async function bundleViewer(): Promise<void> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: projectRoot,
    entryPoints: [join(pageFolder, "main.ts")],
    bundle: true,
    minify: true,
    target: "es2022",
    outdir: "unwritten",
    write: false,
    metafile: true,
  });
  const textOf = (extension: string): string =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  const [script, style] = [textOf(".js"), textOf(".css")];

  // The page may run its own script and use its own style, and may load nothing.
  const policy =
    `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; ` +
    "img-src data:; base-uri 'none'; form-action 'none'";
  const html = readFileSync(join(pageFolder, "index.html"), "utf8")
    .replace("{{policy}}", () => policy)
    .replace("{{licences}}", () => escapeHtml(licencesOf(Object.keys(metafile.inputs))))
    .replace("<!-- {{style}} -->", () => `<style>${style}</style>`)
    .replace("<!-- {{script}} -->", () => `<script>${script}</script>`);
  writeAtomically(viewerTemplatePath, html);
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** Every page is a copy of these libraries, so each carries their notices. */
function licencesOf(inputs: readonly string[]): string {
  const namesByLicence = new Map<string, string[]>();
  const folders = inputs.flatMap((input) => /^.*node_modules\/[^/]+/.exec(input) ?? []);
  for (const folder of new Set(folders.sort())) {
    const licence = readFileSync(join(projectRoot, folder, "LICENSE"), "utf8").trim();
    const name = folder.replace(/^.*\//, "");
    namesByLicence.set(licence, [...(namesByLicence.get(licence) ?? []), name]);
  }
  return [...namesByLicence]
    .map(([licence, names]) => `== ${names.join(", ")} ==\n\n${licence}`)
    .join("\n\n");
}

function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
