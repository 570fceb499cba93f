// examples/continuous: its page in Chromium, and its endpoint.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readTraceFile } from "../../dist/trace/query/node.js";
import { amountOf, answer, dated, startStandIn } from "../analysis/pyroscope/support/stand-in.js";
import { patiently, workshop } from "../support/background.js";
import { projectRoot } from "../support/locations.js";
import { gameTrace } from "../trace/support/trace-builder.js";
import { inChromium, openPage } from "./support/chromium.js";

async function startExample(t, pyroscopeUrl = "") {
  const { folder, start } = workshop(t);
  const traces = join(folder, "traces");
  const settings = ["PORT=0", `TRACES=${traces}`, `PYROSCOPE_URL=${pyroscopeUrl}`];
  const command = [process.execPath, "--import", "tsx", "examples/continuous/serve.ts"];
  const server = start("env", "-C", projectRoot, ...settings, ...command);
  const [url] = await server.says(/http:\S+(?= )/);
  return { server, url, traces };
}

/** Lets the game run until it has been sampled for certain, however slow the machine. */
function play(page) {
  return page.evaluate(async () => {
    const { CanvasRenderingContext2D, requestAnimationFrame } = globalThis;
    const { fillRect } = CanvasRenderingContext2D.prototype;
    await new Promise((resolve) => {
      CanvasRenderingContext2D.prototype.fillRect = () => {
        CanvasRenderingContext2D.prototype.fillRect = fillRect;
        for (const endMs = performance.now() + 50; performance.now() < endMs;);
        requestAnimationFrame(resolve);
      };
    });
  });
}

test(
  "a page sends what it has when it is hidden, and when its tab is closed",
  inChromium,
  async (t) => {
    const { server, url, traces } = await startExample(t);
    const page = await openPage(t, `${url}?every=3600`);
    await play(page);
    // A browser without a screen hides no page.
    await page.evaluate(() => {
      const { document } = globalThis;
      Object.defineProperty(document, "visibilityState", { value: "hidden", configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      delete document.visibilityState;
    });
    await server.says(/kept \S+gz/);
    await play(page);
    // `page.close()` would also end the page's context, as if the browser had quit.
    await (await page.context().newCDPSession(page)).send("Page.close");
    await server.says(/(kept \S+gz\n){2}/);

    for (const file of readdirSync(traces).sort().slice(0, 2)) {
      const trace = await readTraceFile(join(traces, file), { labels: { release: "1.0" } });
      assert.equal(trace.truncated, false);
      assert.ok(trace.function("frame").totalMs >= 30);
    }
  },
);

test(
  "the endpoint pushes traces on, keeps what it cannot, and refuses the rest",
  patiently,
  async (t) => {
    const pyroscope = await startStandIn(t, [answer(401)]);
    const { url, traces } = await startExample(t, pyroscope.url);
    const post = async (body) => (await fetch(`${url}traces`, { method: "POST", body })).status;
    const trace = gzipSync(dated(gameTrace().stop()));

    assert.deepEqual([await post(trace), await post(trace)], [204, 204]);
    assert.equal(await post(Buffer.alloc(257 * 1024)), 413);
    assert.equal(await post(gzipSync(Buffer.alloc(3 * 2 ** 20))), 413);
    assert.equal(await post(gzipSync("not a trace at all")), 400);
    assert.deepEqual(
      pyroscope.profiles.map((profile) => amountOf(profile)),
      [85e6],
    );
    assert.equal(readdirSync(traces).length, 1);
  },
);
