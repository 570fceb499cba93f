import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { obtain } from "../../tools/cache.js";
import { chooseMirror } from "../../tools/debian.js";
import { obtainCmake, obtainSource } from "../../tools/dependencies.js";
import { sha256 } from "../../tools/files.js";
import { projectRoot } from "../support/locations.js";
import { sandbox } from "./sandbox.js";

const cmake = await obtainCmake();

const failWith = (reason) => async (folder) => {
  fs.writeFileSync(join(folder, "half-a-download"), "");
  throw new Error(reason);
};

function obtainWidget(sources) {
  return obtain({ title: "widget", cacheName: "widget", sources, advice: "Buy one" });
}

test("a source that fails gives way to the next, and leaves nothing", async (t) => {
  const { messages } = sandbox(t);
  const sources = { near: failWith("offline"), far: async (folder) => fs.readdirSync(folder) };

  assert.deepEqual(await obtainWidget(sources), []);
  assert.deepEqual(messages, ["setup: getting widget"]);
});

test("when every source fails, one line gives each reason and the remedy", async (t) => {
  const { cache } = sandbox(t);
  await assert.rejects(obtainWidget({ near: failWith("offline"), far: failWith("gone") }), {
    message: "could not get widget (near: offline; far: gone). Buy one",
  });
  assert.deepEqual(fs.readdirSync(cache), []);
});

test("a supplied tarball that is not the release is refused", async (t) => {
  const { cache } = sandbox(t);
  const { fileName } = JSON.parse(
    fs.readFileSync(join(projectRoot, "src/runtimes/lua/release.json")),
  );
  fs.mkdirSync(join(cache, "supplied"), { recursive: true });
  fs.writeFileSync(join(cache, "supplied", fileName), "a login page");

  await assert.rejects(obtainSource("lua"), {
    message: /^could not get the source of Lua .*has SHA-256 .*save it as .*supplied\/lua-/,
  });
  assert.deepEqual(fs.readdirSync(cache), ["supplied"]);
});

test("a release is unpacked from its URL, or from where it was supplied", (t) => {
  const { folder, cache } = sandbox(t);
  const tarball = join(folder, "widget.tar.gz");
  fs.mkdirSync(join(folder, "widget-1.0"));
  fs.writeFileSync(join(folder, "widget-1.0", "widget.h"), "int widget;");
  execFileSync("tar", ["-czf", tarball, "widget-1.0"], { cwd: folder });

  fs.cpSync(join(projectRoot, "cmake"), join(folder, "cmake"), { recursive: true });
  const release = {
    title: "widget",
    cacheName: "widget",
    landmark: "widget.h",
    fileName: "widget.tar.gz",
    url: pathToFileURL(tarball),
    sha256: sha256(fs.readFileSync(tarball)),
  };
  fs.writeFileSync(join(folder, "widget.json"), JSON.stringify(release));

  function fetchHeader() {
    const destination = fs.mkdtempSync(join(folder, "unpacked-"));
    const args = [
      "-Drelease=widget.json",
      `-Ddestination=${destination}`,
      "-P",
      "cmake/fetch.cmake",
    ];
    const { status, stderr } = spawnSync(cmake, args, { cwd: folder, encoding: "utf8" });
    return status === 0 ? fs.readFileSync(join(destination, "widget.h"), "utf8") : stderr;
  }

  assert.equal(fetchHeader(), "int widget;");
  fs.renameSync(tarball, join(folder, "kept"));
  assert.match(fetchHeader(), /^error: the download failed/);
  fs.cpSync(join(folder, "kept"), join(cache, "supplied", release.fileName));
  assert.equal(fetchHeader(), "int widget;");
});

test("Debian's mirror is told apart from other apt sources", () => {
  const targets = [
    "bookworm main http://vendor.example/apt/",
    "bookworm-security main http://mirror.example/debian-security/",
    "bookworm main http://mirror.example/debian/",
  ].join("\n");
  assert.equal(chooseMirror(targets, "bookworm"), "http://mirror.example/debian/");
  assert.throws(() => chooseMirror(targets, "trixie"), /no mirror for "trixie main"/);
});
