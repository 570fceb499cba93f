// The code in the pages runs, as a reader who has installed the package would run it.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { projectRoot } from "../support/locations.js";
import { patiently, workshop } from "../support/background.js";
import { CLI } from "../trace/support/command.js";
import { PAGES, blocksOf, read } from "./support/pages.js";

const APP_GLOBALS = new URL("support/app-globals.js", import.meta.url).href;
/** The libraries that pages have their reader import beside ours. */
const PEERS = ["pyodide", "quickjs-emscripten-core"];
const SCRIPTS = {
  "game.lua": read("tests/docs/support/game.lua"),
  "app.js": "console.log(1 + 1)",
  "game.py": "print(sum(range(10**6)))",
};

/** Commands that run until Ctrl-C, and what each says once it is ready. */
const SERVERS = [
  [/samplepoint view /, /http:\/\/127\.0\.0\.1:\d+\/\S+/],
  [/samplepoint run --diagnostics /, /-p \d+/],
];
/** The game runs in real time, so `check` may come to any verdict. */
const VERDICT = /\b(kept|broken|noise|undecided)\b/i;

const usesSamplepoint = ({ lang, text }) => lang === "sh" && /(^|\s)samplepoint /.test(text);
const commandsOf = ({ text }) => text.replaceAll("\\\n", "").split("\n").filter(Boolean);

/** The README's blocks are alternatives, each of which goes on with the last. */
function waysIn(blocks) {
  const texts = blocks.filter(({ lang }) => lang === "js").map(({ text }) => text);
  return texts.slice(0, -1).map((text) => `${text}\n${texts.at(-1)}`);
}

/** A folder that holds `files`, with the package installed and on the PATH of its `shell`. */
function readersFolder(t, files) {
  const place = workshop(t, { ...SCRIPTS, ...files });
  const bin = join(place.folder, "node_modules", ".bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(projectRoot, join(bin, "..", "samplepoint"));
  for (const peer of PEERS) {
    symlinkSync(join(projectRoot, "node_modules", peer), join(bin, "..", peer));
  }
  const programs = {
    samplepoint: `"${process.execPath}" "${CLI}"`,
    esbuild: `"${join(projectRoot, "node_modules", ".bin", "esbuild")}"`,
    npx: "", // the real one would download what it cannot find
  };
  for (const [name, program] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${program} "$@"\n`, { mode: 0o755 });
  }
  const settings = [`PATH=${bin}:${process.env.PATH}`, "BROWSER=true"];
  const shell = (command, ...more) =>
    place.start("env", ...settings, ...more, "sh", "-c", `exec ${command}`);
  return { ...place, shell };
}

async function assertSucceeds(program, what) {
  const { status, stderr } = await program.ended;
  assert.equal(status, 0, `${what}\n${stderr}`);
}

async function runShellBlock({ shell }, block) {
  let server;
  for (const command of commandsOf(block)) {
    const [, ready] = SERVERS.find(([pattern]) => pattern.test(command)) ?? [];
    if (ready !== undefined) {
      server = shell(command, "PLAY_FOR_EVER=1");
      await server.says(ready);
    } else if (/samplepoint check /.test(command)) {
      const { stdout, stderr } = await shell(command).ended;
      assert.match(stdout, VERDICT, `${command}\n${stderr}`);
    } else {
      await assertSucceeds(shell(command.replace("PID", server?.pid)), command);
    }
  }
  await server?.kill("SIGINT");
}

describe("the code of", () => {
  /** The traces that a page takes for granted. */
  let traces;
  before(async () => {
    const cleanUps = [];
    const place = readersFolder({ after: (cleanUp) => cleanUps.push(cleanUp) }, {});
    await assertSucceeds(place.shell("samplepoint run game.lua"), "the game");
    const trace = place.read("game.nettrace");
    traces = { "game.nettrace": trace, "main.nettrace": trace };
    await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  });

  for (const page of PAGES) {
    const blocks = blocksOf(page).filter(({ runnable }) => runnable);
    const sourceIn = (language) =>
      blocks.flatMap(({ lang, text }) => (lang === language ? text : [])).join("\n");

    // A page's blocks of one language are one program, since each builds on those before it.
    if (sourceIn("js") !== "") {
      test(`${page} runs in Node`, patiently, async (t) => {
        for (const program of page === "README.md" ? waysIn(blocks) : [sourceIn("js")]) {
          const { start } = readersFolder(t, { "page.mjs": program });
          const node = start(process.execPath, "--import", APP_GLOBALS, "page.mjs");
          const { status, stderr } = await node.ended;
          assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
        }
      });
    }
    if (sourceIn("lua") !== "") {
      test(`${page} runs in Lua`, patiently, async (t) => {
        const { shell } = readersFolder(t, { "page.lua": sourceIn("lua") });
        await assertSucceeds(shell("samplepoint run page.lua"), page);
      });
    }
    if (blocks.some(usesSamplepoint)) {
      test(`${page} runs in a shell`, patiently, async (t) => {
        const place = readersFolder(t, traces);
        for (const block of blocks.filter(usesSamplepoint)) {
          await runShellBlock(place, block);
        }
      });
    }
  }
});

test("no block escapes by its language, and few by being marked", () => {
  const blocks = PAGES.flatMap(blocksOf);
  const languages = new Set(blocks.map(({ lang }) => lang));
  assert.deepEqual([...languages].sort(), ["c", "cmake", "js", "json", "lua", "sh", "text"]);
  assert.ok(blocks.filter(({ runnable }) => !runnable).length < blocks.length / 5);
});
