import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  amountOf,
  answer,
  dated,
  startStandIn,
} from "../../analysis/pyroscope/support/stand-in.js";
import { patiently, workshop } from "../../support/background.js";
import { assertOneLineError, CLI } from "../../trace/support/command.js";
import { gameTrace, levelsTrace } from "../../trace/support/trace-builder.js";

function push(t, files, url, args, environment = []) {
  const command = [process.execPath, CLI, "push", "--url", url, "--service", "game", ...args];
  return workshop(t, files).start("env", ...environment, ...command).ended;
}

test(
  "a folder is pushed past its bad traces, with the environment's credentials",
  patiently,
  async (t) => {
    const { url, requests, profiles } = await startStandIn(t);
    const files = {
      "a.nettrace": "not a trace at all",
      "b.nettrace": gameTrace().stop(),
      "c.nettrace.gz": gzipSync(dated(gameTrace().stop())),
    };
    const environment = ["PYROSCOPE_AUTH_TOKEN=sesame", "PYROSCOPE_TENANT_ID=seven"];
    const args = [".", "--tag", "release=1=2", "--header", "X-Key: a:b"];
    const { status, stderr } = await push(t, files, url, args, environment);

    assert.match(stderr, /cannot read .*a\.nettrace/);
    assert.match(stderr, /cannot push .*b\.nettrace: .* 400: .*outside of ingestion window/);
    assert.match(stderr, /pushed 1 of 3 traces; 2 failed\n$/);
    assert.equal(status, 2);
    assert.deepEqual(
      profiles.map(({ labels }) => labels.release),
      ["1=2"],
    );
    const { authorization, "x-scope-orgid": tenant, "x-key": key } = requests[0].headers;
    assert.deepEqual([authorization, tenant, key], ["Bearer sesame", "seven", "a:b"]);
  },
);

test("filters choose what is pushed, and move its start", patiently, async (t) => {
  const { url, profiles } = await startStandIn(t);
  const start = Date.now();
  const files = { a: dated(levelsTrace().stop(), start), b: dated(gameTrace().stop()) };
  const args = ["a", "b", "--from", "boss", "--to-ms", "80", "--label", "level=tower"];
  const { status, stderr } = await push(t, files, url, args);

  assert.match(stderr, /pushed 1 of 2 traces; 1 had nothing/);
  assert.equal(status, 0);
  const [wall] = profiles;
  assert.deepEqual([wall.startedAt, wall.durationMs, amountOf(wall)], [start + 30, 50, 30e6]);
});

test("a server that refuses everything is not asked for ever", patiently, async (t) => {
  const { url, requests } = await startStandIn(
    t,
    Array(9).fill(answer(401, { message: "not sesame" })),
  );
  const files = Object.fromEntries(
    [..."abcdefg"].map((name) => [`${name}.nettrace`, gameTrace().stop()]),
  );
  const environment = ["PYROSCOPE_BASIC_AUTH_USER=user", "PYROSCOPE_BASIC_AUTH_PASSWORD=sesame"];
  const { status, stderr } = await push(t, files, url, ["."], environment);

  assert.match(stderr, /401: not \[hidden\]\n.*5 failed; 2 not tried/);
  assert.deepEqual([status, requests.length], [2, 5]);
  assert.equal(requests[0].headers.authorization, `Basic ${btoa("user:sesame")}`);
});

test(
  "a header that lacks its quotes, or whose option is misspelt, is refused, and not printed",
  patiently,
  async (t) => {
    const { url } = await startStandIn(t);
    const result = await push(t, {}, url, ["a", "--header", "Authorization:", "Bearer", "sesame"]);
    assertOneLineError(result, /^samplepoint: --header must be "NAME: VALUE", in quotes\n$/);
    const misspelt = await push(t, {}, url, ["a", "--headers=Authorization: Bearer sesame"]);
    assertOneLineError(misspelt, /unknown option '--headers'/);
  },
);
