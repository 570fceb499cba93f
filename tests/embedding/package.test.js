// The CMake package as strangers meet it, in native builds, which are quick.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { projectRoot } from "../support/locations.js";
import { sha256 } from "../../tools/files.js";
import { project } from "../support/cli.js";
import { profileOf } from "../support/profile.js";
import { CLI } from "../trace/support/command.js";
import { installPackage, outsideProject, workspace } from "./support/builds.js";

const TINY = join(projectRoot, "examples/embed-interpreter");
const SUMS = "574071\n856255\n";
const NO_CACHE = { SAMPLEPOINT_CACHE: join(workspace, "no cache") };

const prefix = join(workspace, "moved");
await installPackage(join(workspace, "installed"));
renameSync(join(workspace, "installed"), prefix);

/** A project whose CMakeLists.txt ends with `lines`, and that finds the installed package. */
function consumer(t, lines, { files = {}, variables = {}, env = NO_CACHE } = {}) {
  const { folder } = project(t, {
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)\nproject(user C)\n${lines}\n`,
    "main.c": "int main(void) { return 0; }",
    ...files,
  });
  return outsideProject(folder, { variables: { CMAKE_PREFIX_PATH: prefix, ...variables }, env });
}

async function buildTiny(perf) {
  const variables = { CMAKE_PREFIX_PATH: prefix, SAMPLEPOINT_PERF: perf };
  const build = outsideProject(TINY, { variables, env: NO_CACHE });
  await build.build();
  return join(build.folder, "tiny");
}

test("a moved installation takes an interpreter to a flame graph", async () => {
  const trace = join(workspace, "sums.nettrace");
  const options = { cwd: TINY, encoding: "utf8" };
  assert.equal(execFileSync(await buildTiny("ON"), ["sums.tiny", trace], options), SUMS);

  const { stacks, lines, truncated } = profileOf(readFileSync(trace));
  const deepest =
    "main (sums.tiny:14);sum-of-cubes (sums.tiny:9);cube (sums.tiny:2);square (sums.tiny:1)";
  assert.ok(stacks.has(deepest), [...stacks.keys()].join("\n"));
  assert.ok(lines.some(({ name, line }) => name.startsWith("sum-of-cubes") && line === 11));
  assert.equal(truncated, false);

  const page = execFileSync(process.execPath, [CLI, "convert", trace, "--format", "html"]);
  assert.ok(page.includes("sum-of-cubes"));
});

test("the user's flag decides: with it off, the same installation adds no code", async () => {
  const tiny = await buildTiny("OFF");
  assert.equal(execFileSync(tiny, ["sums.tiny"], { cwd: TINY, encoding: "utf8" }), SUMS);
  const symbols = execFileSync("nm", ["--extern-only", tiny], { encoding: "utf8" });
  assert.match(symbols, /tiny_run/);
  assert.doesNotMatch(symbols, / spi?_/);
});

test("samplepoint::quickjs stands in for QuickJS", async (t) => {
  const build = consumer(
    t,
    `set(SAMPLEPOINT_PERF ON)
     find_package(samplepoint 0.1 REQUIRED COMPONENTS quickjs)
     add_executable(user main.c)
     target_link_libraries(user PRIVATE samplepoint::quickjs)`,
    { files: { "main.c": readFileSync(join(projectRoot, "tests/embedding/quickjs_user.c")) } },
  );
  await build.build();
  const { functions } = profileOf(execFileSync(join(build.folder, "user")));
  assert.ok(functions.has("spin (user.js:1)"), [...functions.keys()].join("\n"));
});

test("samplepoint::quickjs has limits without the profiler", async (t) => {
  const main = readFileSync(join(projectRoot, "tests/embedding/quickjs_limits.c"));
  const build = consumer(
    t,
    `find_package(samplepoint 0.1 REQUIRED COMPONENTS quickjs)
     add_executable(user main.c)
     target_link_options(user PRIVATE -Wl,--wrap=clock_gettime)
     target_link_libraries(user PRIVATE samplepoint::quickjs)`,
    { files: { "main.c": main } },
  );
  await build.build();
  const outOf = (limit) => `${limit}: InternalError: the script passed its ${limit} limit`;
  const outcomes = {
    "var escaped = false; function spin() { for (;;); } 1": "none: 1",
    "try { spin() } finally { escaped = true }": outOf("time"),
    "swallow(spin); escaped = true": outOf("time"),
    "({ get value() { spin() } })": outOf("time"),
    "(async () => { for (;;) await 0 })(); 0": outOf("time"),
    "for (var kept; ; ) kept = [kept]": outOf("memory"),
    escaped: "none: false",
  };
  const output = execFileSync(join(build.folder, "user"), Object.keys(outcomes), {
    encoding: "utf8",
  });
  assert.deepEqual(output.trimEnd().split("\n"), Object.values(outcomes));
});

test("finding it twice is harmless, and it leaves the project's settings alone", async (t) => {
  const build = consumer(
    t,
    `set(SAMPLEPOINT_PERF ON)
     add_subdirectory(engine)
     find_package(samplepoint REQUIRED)
     add_library(unrelated main.c)`,
    {
      variables: { CMAKE_EXPORT_COMPILE_COMMANDS: "ON" },
      files: {
        "engine/engine.c": "int engine;",
        "engine/CMakeLists.txt": `find_package(samplepoint REQUIRED)
          add_library(engine engine.c)
          target_link_libraries(engine PUBLIC samplepoint::core)
          install(TARGETS engine EXPORT engine)
          install(EXPORT engine DESTINATION lib)`,
      },
    },
  );
  await build.configure();

  const commands = JSON.parse(readFileSync(join(build.folder, "compile_commands.json")));
  const flagsOf = (name) => {
    const { command } = commands.find(({ file }) => file.endsWith(name));
    return command.slice(0, command.indexOf(" -o ")).match(/(?<= )-\S+/g);
  };
  assert.equal(flagsOf("/main.c"), null);
  assert.deepEqual(flagsOf("/engine.c"), ["-DSAMPLEPOINT_PERF", "-isystem"]);
});

for (const [request, variables, message] of [
  ["99", {}, /compatible with requested version "99"/],
  ["COMPONENTS python", {}, /no python, only core, lua and quickjs/],
  ["COMPONENTS lua", {}, /only with Emscripten/],
  ["", { SAMPLEPOINT_QUICKJS_DIR: workspace }, /SAMPLEPOINT_QUICKJS_DIR .* holds no quickjs.c/],
]) {
  test(`configuring fails with ${message}`, async (t) => {
    const build = consumer(t, `find_package(samplepoint ${request} REQUIRED)`, { variables });
    const { succeeded, output } = await build.tryToConfigure();
    assert.equal(succeeded, false);
    assert.match(output, message);
  });
}

/** The package as npm installs it, with no third-party source. Returns its prefix. */
function barePackage(t) {
  const { folder } = project(t, {});
  const { files } = JSON.parse(readFileSync(join(projectRoot, "package.json")));
  for (const name of ["package.json", ...files.filter((file) => !/dist|docs/.test(file))]) {
    cpSync(join(projectRoot, name), join(folder, name), { recursive: true });
  }
  return folder;
}

const TWO_PROGRAMS = `find_package(samplepoint REQUIRED)
  add_executable(with_core main.c)
  target_link_libraries(with_core PRIVATE samplepoint::core)
  add_executable(with_quickjs main.c)
  target_link_libraries(with_quickjs PRIVATE samplepoint::quickjs)`;

test("a runtime with no source stops only its users, and says what to set", async (t) => {
  const build = consumer(t, TWO_PROGRAMS, { variables: { CMAKE_PREFIX_PATH: barePackage(t) } });
  await build.build("with_core");
  const { succeeded, output } = await build.tryToBuild("with_quickjs");
  assert.equal(succeeded, false);
  assert.match(output, /quickjs-ng .* was not found.* set SAMPLEPOINT_QUICKJS_DIR/);
});

test("the source that the npm scripts have cached is found", async (t) => {
  const variables = { CMAKE_PREFIX_PATH: barePackage(t), SAMPLEPOINT_PERF: "ON" };
  const lines = "find_package(samplepoint REQUIRED COMPONENTS quickjs)";
  const { succeeded, output } = await consumer(t, lines, { variables, env: {} }).tryToConfigure();
  assert.ok(succeeded, output);
});

test("missing source is downloaded once, and only if its hash is right", async (t) => {
  const folder = barePackage(t);
  const tarball = join(folder, "release.tar");
  mkdirSync(join(folder, "release/src"), { recursive: true });
  writeFileSync(join(folder, "release/src/uthash.h"), "");
  writeFileSync(join(folder, "release/src/landmark"), "");
  execFileSync("tar", ["-cf", tarball, "release"], { cwd: folder });

  // The landmark keeps a system's own uthash from being taken.
  const publish = (hash) => {
    const path = join(folder, "cmake/uthash.json");
    const release = JSON.parse(readFileSync(path));
    const url = pathToFileURL(tarball);
    Object.assign(release, { url, sha256: hash, landmark: "landmark" });
    writeFileSync(path, JSON.stringify(release));
  };
  const build = consumer(t, "find_package(samplepoint REQUIRED COMPONENTS core)", {
    variables: { CMAKE_PREFIX_PATH: folder, SAMPLEPOINT_PERF: "ON", SAMPLEPOINT_DOWNLOAD: "ON" },
  });

  publish(sha256("something else"));
  assert.match((await build.tryToConfigure()).output, /has SHA-256 .* set SAMPLEPOINT_UTHASH_DIR/);
  publish(sha256(readFileSync(tarball)));
  assert.match((await build.configure()).output, /downloading file:/);
  rmSync(tarball);
  assert.doesNotMatch((await build.configure()).output, /downloading/);
});
