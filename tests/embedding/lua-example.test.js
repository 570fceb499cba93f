// examples/embed-lua, built against the installed package and profiled in a page.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readEvents } from "../../dist/trace/index.js";
import { projectRoot } from "../support/locations.js";
import { downloadDuring, inChromium, openPage } from "../browser/support/chromium.js";
import { serve, unbundledFiles } from "../browser/support/site.js";
import { profileOf } from "../support/profile.js";
import { bareStacks } from "../support/recorded-lua.js";
import { installPackage, outsideProject, workspace } from "./support/builds.js";

/** It compiles Lua, on a machine that may be busy. */
const options = { ...inChromium, timeout: 600_000 };

async function buildExample() {
  const prefix = join(workspace, "prefix");
  const source = join(workspace, "game");
  await installPackage(prefix);
  cpSync(join(projectRoot, "examples/embed-lua"), source, { recursive: true });

  const project = outsideProject(source, {
    isWasm: true,
    variables: { samplepoint_DIR: join(prefix, "share/samplepoint/cmake"), SAMPLEPOINT_PERF: "ON" },
    env: { SAMPLEPOINT_CACHE: join(workspace, "no cache") },
  });
  await project.build();
  return project.folder;
}

function siteOf(buildFolder) {
  const built = ["index.html", "page.js", "game.mjs", "game.wasm"].map((name) => [
    `/${name}`,
    readFileSync(join(buildFolder, name)),
  ]);
  const library = [...unbundledFiles()]
    .filter(([path]) => path.startsWith("/dist/"))
    .map(([path, content]) => [path.replace("/dist/", "/samplepoint/"), content]);
  return new Map([...built, ...library]);
}

test("the page downloads a trace of C and Lua calling each other", options, async (t) => {
  const origin = await serve(t, siteOf(await buildExample()));
  const page = await openPage(t, `${origin}/index.html`);
  await page.getByText("Playing").waitFor();

  const { fileName, bytes } = await downloadDuring(page, () => page.click("#record"));
  assert.match(fileName, /\.nettrace$/);

  const profile = profileOf(bytes);
  const stacks = bareStacks(profile);
  assert.ok(stacks.includes("frame;physics"), stacks.join("\n"));
  assert.ok(stacks.includes("frame;update;world.each;visit bodies;reward"), stacks.join("\n"));
  assert.deepEqual(profile.warnings, []);
  assert.equal(profile.counters[0].name, "bodies");
  assert.ok(profile.counters[0].min >= 600);

  // A second module in the same page, recorded from before its first wave.
  const waveTrace = await page.evaluate(async () => {
    const { attach } = await import("samplepoint");
    const game = await (await import("/game.mjs")).default();
    const session = attach(game).start();
    game._game_start();
    game._game_step();
    return [...session.stop()];
  });
  const waves = [...readEvents(Uint8Array.from(waveTrace))].filter(
    ({ provider }) => provider === "ExampleGame",
  );
  assert.deepEqual(
    waves.map(({ name, fields }) => [name, fields]),
    [["WaveSpawned", { Name: "wave 0", Bodies: 600 }]],
  );
});
