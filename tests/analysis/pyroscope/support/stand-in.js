// Stands in for Pyroscope's push API. It refuses what the server's distributor does under its default
// limits (pkg/distributor and pkg/validation of grafana/pyroscope), and names as the strictest
// setting does. It also refuses what the server would take and then store wrongly.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import { Profile } from "pprof-format";

const PATH = "/push.v1.PusherService/Push";
const KNOWN_TYPES = [
  "wall:wall:nanoseconds:wall:nanoseconds",
  "memory:alloc_objects:count:space:bytes",
  "memory:alloc_space:bytes:space:bytes",
  "memory:inuse_objects:count:space:bytes",
  "memory:inuse_space:bytes:space:bytes",
];
const BURST_BYTES = 2 * 2 ** 20;
const MAX_SAMPLES = 16_000;
const [MAX_AGE_MS, MAX_LEAD_MS] = [3600e3, 600e3];

function checkLabels(pairs) {
  assert.ok(pairs.length <= 30, `the series has ${pairs.length} label names; limit 30`);
  assert.equal(new Set(pairs.map(([name]) => name)).size, pairs.length, "duplicate label name");
  for (const [name, value] of pairs) {
    assert.match(name, /^(__name__|__delta__|(?!__)[a-zA-Z_]\w{0,1023})$/, "invalid label name");
    assert.ok(value !== "" && Buffer.byteLength(value) <= 2048, "invalid label value");
  }
}

function decode(pairs, rawProfile) {
  checkLabels(pairs);
  const labels = Object.fromEntries(pairs);
  assert.ok(labels.service_name, "service name is not provided");
  const packed = Buffer.from(rawProfile, "base64");
  const bytes = gunzipSync(packed);
  assert.ok(bytes.length <= BURST_BYTES, "push rate limit exceeded");
  const pprof = Profile.decode(bytes);
  assert.ok(pprof.sample.length <= MAX_SAMPLES, "the profile exceeds the samples count limit");

  const { strings } = pprof.stringTable;
  const text = (index) => strings[index] ?? assert.fail("string index out of range");
  const typeOf = ({ type, unit }) => `${text(type)}:${text(unit)}`;
  assert.equal(strings[0], "", "string 0 should be empty string");
  for (const type of pprof.sampleType) {
    const id = [labels.__name__, typeOf(type), typeOf(pprof.periodType)].join(":");
    assert.ok(KNOWN_TYPES.includes(id), `unknown profile type ${id}`);
    assert.ok(!id.includes("alloc_") || labels.__delta__ === "false", "taken for running totals");
  }
  const startedAt = Number(BigInt(pprof.timeNanos) / 1_000_000n);
  const ageMs = startedAt === 0 ? 0 : Date.now() - startedAt;
  assert.ok(ageMs < MAX_AGE_MS && ageMs > -MAX_LEAD_MS, "profile is outside of ingestion window");

  const byId = (items) =>
    new Map(items.map((item) => [Number(item.id) || assert.fail("id is 0"), item]));
  const [locations, functions] = [byId(pprof.location), byId(pprof.function)];
  const nameAt = (id) =>
    text(functions.get(Number(locations.get(Number(id)).line[0].functionId)).name);
  const samples = pprof.sample.map(({ locationId, value, label }) => {
    assert.equal(value.length, pprof.sampleType.length, "sample value length mismatch");
    const tags = label.map(({ key, str }) => [text(key), text(str)]);
    checkLabels([...pairs, ...tags]);
    const stack = locationId.map(nameAt).reverse();
    return { stack, amount: Number(value.at(-1)), tags: Object.fromEntries(tags) };
  });
  const durationMs = Number(pprof.durationNanos) / 1e6;
  return {
    labels,
    type: text(pprof.sampleType.at(-1).type),
    startedAt,
    durationMs,
    samples,
    packed,
  };
}

/**
 * A server on a free port, until the test ends. It keeps all `requests` and the `profiles` that it
 * took. Each of `mishaps` handles one request in its place.
 */
export async function startStandIn(t, mishaps = []) {
  const requests = [];
  const profiles = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ url: request.url, headers: request.headers, body });
    if (mishaps.length > 0) {
      return mishaps.shift()(response, request);
    }
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (request.method !== "POST" || !pathname.endsWith(PATH)) {
      return response.writeHead(404).end("404 page not found");
    }
    try {
      assert.equal(request.headers["content-type"], "application/json");
      for (const { labels, samples } of JSON.parse(body).series) {
        const pairs = labels.map(({ name, value }) => [name, value]);
        profiles.push(...samples.map(({ rawProfile }) => decode(pairs, rawProfile)));
      }
      answer(200, {})(response);
    } catch ({ message }) {
      answer(400, { code: "invalid_argument", message })(response);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, profiles };
}

export function answer(status, json = {}, headers = {}) {
  return (response) =>
    response
      .writeHead(status, { "Content-Type": "application/json", ...headers })
      .end(JSON.stringify(json));
}

/** The amount of the samples that `has` lets through. */
export function amountOf({ samples }, has = () => true) {
  return samples.filter(has).reduce((sum, { amount }) => sum + amount, 0);
}

/** A trace of TraceBuilder's, with another date in its header. */
export function dated(trace, ms = Date.now()) {
  const [year, month, day, ...time] = new Date(ms).toISOString().match(/\d+/g).map(Number);
  const date = Uint16Array.of(year, month, new Date(ms).getUTCDay(), day, ...time);
  trace.set(new Uint8Array(date.buffer), trace.indexOf("Trace\x06") + "Trace\x06".length);
  return trace;
}
