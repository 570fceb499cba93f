import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { assertOneLineError, CLI, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace, levelsTrace, wideTrace } from "../../trace/support/trace-builder.js";

const TO_FOLDED = ["convert", TRACE, "--format", "folded"];
const GAME = gameTrace().stop();
const GAME_FOLDED =
  "<main> (game.lua:0);update (game.lua:12);string.gsub 60000\n" +
  "<main> (game.lua:0);update (game.lua:12) 25000\n" +
  "[idle] 15000\n";

test("folded stacks go to standard output by default", (t) => {
  const { status, stdout, stderr } = folderWithTrace(t, GAME).samplepoint(...TO_FOLDED);

  assert.deepEqual([status, stdout, stderr], [0, GAME_FOLDED, ""]);
});

test("standard output stays open for the next command that shares it", (t) => {
  const { folder } = folderWithTrace(t, GAME);
  const words = ["-c", '"$@"; echo next', "sh", process.execPath, CLI, ...TO_FOLDED];

  // Node gives a child a socket, which unlike a pipe can be shut down for all who hold it.
  assert.equal(String(spawnSync("sh", words, { cwd: folder }).stdout), `${GAME_FOLDED}next\n`);
});

test("-o replaces a file and prints nothing", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, GAME);
  writeFileSync(join(folder, "out"), "old\n".repeat(1000));

  const { status, stdout } = samplepoint(...TO_FOLDED, "-o", "out");
  assert.deepEqual([status, stdout], [0, ""]);
  assert.equal(readFileSync(join(folder, "out"), "utf8"), GAME_FOLDED);
});

test("warnings go to standard error and stay out of the stacks", (t) => {
  const bytes = gameTrace().lose(1).stop().subarray(0, -1);
  const { status, stdout, stderr } = folderWithTrace(t, bytes).samplepoint(...TO_FOLDED);

  assert.deepEqual([status, stdout], [0, GAME_FOLDED]);
  assert.match(stderr, /is truncated.*\n.*1 event was lost/);
});

test("a missing or unknown format gets an error that names the supported ones", (t) => {
  const { samplepoint } = folderWithTrace(t, GAME);

  assertOneLineError(samplepoint("convert", TRACE), /--format.*folded/);
  assertOneLineError(samplepoint("convert", TRACE, "--format", "svg"), /svg.*folded/);
});

test("the input is never overwritten, under any of its names", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, GAME);
  linkSync(join(folder, TRACE), join(folder, "link"));

  for (const output of [TRACE, `./${TRACE}`, "link"]) {
    assertOneLineError(samplepoint(...TO_FOLDED, "-o", output), /the trace being converted/);
  }
  assert.deepEqual(readFileSync(join(folder, TRACE)), GAME);
});

test("an unreadable trace leaves an existing output alone", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, "not a trace");
  writeFileSync(join(folder, "out"), "old");

  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "out"), /not a \.nettrace file/);
  assert.equal(readFileSync(join(folder, "out"), "utf8"), "old");
});

test("an unwritable output gets a one-line error", (t) => {
  const { samplepoint } = folderWithTrace(t, GAME);

  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "no/out"), /write no\/out: no such file/);
  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "."), /write \.: it is a directory/);
});

test("large output comes whole through a pipe", (t) => {
  const { stdout } = folderWithTrace(t, wideTrace(4000).stop()).samplepoint(...TO_FOLDED);

  assert.equal(stdout.match(/ 1000\n/g).length, 4000);
});

test("a reader that closes the pipe early ends the command quietly", async (t) => {
  const { folder } = folderWithTrace(t, wideTrace(4000).stop());
  const child = spawn(process.execPath, [CLI, ...TO_FOLDED], { cwd: folder });
  child.stdout.once("data", () => child.stdout.destroy());

  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("filters choose what is written", (t) => {
  const { samplepoint } = folderWithTrace(t, levelsTrace().stop());
  const fight = "<main> (src/game.lua:0);Boss:fight (src/game.lua:20)";

  assert.equal(samplepoint(...TO_FOLDED, "--label", "level=tower").stdout, `${fight} 40000\n`);
  assert.equal(
    samplepoint(...TO_FOLDED, "--from", "boss", "--to", "victory", "--allocations").stdout,
    `${fight};[new table] 4000\n`,
  );
});

test("options that the format or the trace cannot meet are refused", (t) => {
  const { samplepoint } = folderWithTrace(t, GAME);
  const convert = (...args) => samplepoint("convert", TRACE, "--format", ...args);

  assertOneLineError(convert("cpuprofile", "--allocations"), /cpuprofile holds only time/);
  assertOneLineError(convert("pprof", "--source-root", "."), /pprof holds no sources/);
  for (const format of ["html", "pprof"]) {
    assertOneLineError(convert(format, "--allocations"), /game.nettrace has no allocation samples/);
  }
});

test("binary output goes whole through a pipe, but never to a terminal", (t) => {
  const { folder } = folderWithTrace(t, GAME);
  const args = [CLI, "convert", TRACE, "--format", "pprof"];
  const asTerminal = "--import=data:text/javascript,process.stdout.isTTY=true";

  const piped = spawnSync(process.execPath, args, { cwd: folder });
  assert.ok(gunzipSync(piped.stdout).includes("update (game.lua:12)"));
  const options = { cwd: folder, encoding: "utf8" };
  assertOneLineError(spawnSync(process.execPath, [asTerminal, ...args], options), /binary.*-o/);
});

test("-o - is standard output, and not a file of that name", (t) => {
  assert.equal(folderWithTrace(t, GAME).samplepoint(...TO_FOLDED, "-o", "-").stdout, GAME_FOLDED);
});
