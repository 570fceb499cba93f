import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chooseMirror } from "../../tools/sources/debian.ts";
import { obtain } from "../../tools/sources/obtain.ts";
import { adviceToSupply, suppliedTarball, upstreamTarball } from "../../tools/sources/tarball.ts";
import { sha256 } from "../../tools/support/files.ts";
import { sandbox } from "./sandbox.js";

/** Serves a small release on loopback: whole at /good, altered at /altered, and nowhere else. */
async function serveRelease(t, folder) {
  mkdirSync(join(folder, "widget-1.0"));
  writeFileSync(join(folder, "widget-1.0", "widget.h"), "int widget;");
  const bytes = execFileSync("tar", ["-czf", "-", "widget-1.0"], { cwd: folder });
  const bodies = { "/good": bytes, "/altered": bytes.subarray(1) };

  const server = createServer(({ url }, response) => {
    response.writeHead(url in bodies ? 200 : 404, { connection: "close" }).end(bodies[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  const tarballAt = (path) => ({
    fileName: "widget.tar.gz",
    url: `http://127.0.0.1:${server.address().port}${path}`,
    sha256: sha256(bytes),
  });
  return { bytes, tarballAt };
}

function obtainWidget(sources, advice = "") {
  return obtain({ title: "widget", cacheName: "widget", sources, advice });
}

test("a source that fails gives way to the next", async (t) => {
  const { tarballAt } = await serveRelease(t, sandbox(t).folder);
  const sources = ["/missing", "/altered", "/good"].map(tarballAt).map(upstreamTarball);

  const unpacked = await obtainWidget(sources);
  assert.equal(readFileSync(join(unpacked, "widget.h"), "utf8"), "int widget;");
});

test("when every source fails, one line gives each reason and the remedy", async (t) => {
  const { folder, cache } = sandbox(t);
  const { tarballAt } = await serveRelease(t, folder);
  const tarballs = ["/missing", "/altered"].map(tarballAt);

  await assert.rejects(obtainWidget(tarballs.map(upstreamTarball), adviceToSupply(tarballs[0])), {
    message: /^could not get widget .*answered 404.*has SHA-256.*save it as .*widget\.tar\.gz$/,
  });
  assert.equal(existsSync(join(cache, "widget")), false);
});

test("a tarball saved where the advice says is used", async (t) => {
  const { folder, cache } = sandbox(t);
  const { bytes, tarballAt } = await serveRelease(t, folder);
  const tarball = tarballAt("/missing");
  assert.deepEqual(suppliedTarball(tarball), []);

  mkdirSync(join(cache, "supplied"), { recursive: true });
  writeFileSync(adviceToSupply(tarball).split("save it as ")[1], bytes);
  assert.ok(existsSync(join(await obtainWidget(suppliedTarball(tarball)), "widget.h")));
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
