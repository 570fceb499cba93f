// Getting to the line that matters, and keeping one's place.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChromium } from "../../browser/support/chromium.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";
import { framesTrace, SAVE, STEER } from "./support/frames.js";
import { box, namesIn, openTrace, painted, rowsOf, textOf } from "./support/page.js";

const FRAMES = framesTrace();
const SOURCES = { "g.lua": "text\n".repeat(60) };

test("allocations open on the line whose builtin made the bytes", inChromium, async (t) => {
  const page = await openTrace(t, FRAMES, { sources: SOURCES, opensOn: "allocations" });
  assert.equal(await textOf(page, "#selected-name"), SAVE);
  assert.equal(await textOf(page, ".hottest .line"), "21");

  await page.getByRole("radio", { name: "Lines" }).check();
  assert.deepEqual((await rowsOf(page, "#lines")).slice(0, 2), [
    ["g.lua:21 string.rep in save", "950 kB 95.0%", "950 kB 95.0%"],
    ["g.lua:11 steer", "50 kB 5.0%", "50 kB 5.0%"],
  ]);
  await page.getByRole("button", { name: "g.lua:2 update" }).click();
  assert.equal(await textOf(page, ".hottest .line"), "2");
});

test("on a line that two functions share, Self is the chosen one's", inChromium, async (t) => {
  const trace = new TraceBuilder().status();
  const [sort, compare] = ["sort", "compare"].map((name) => trace.script(name, "g.lua", 1)(1));
  const page = await openTrace(t, trace.spend(20, [sort]).spend(30, [sort, compare]).stop());
  for (const [name, self] of [
    ["sort", "20.0 ms"],
    ["compare", "30.0 ms"],
  ]) {
    await box(page, name).click();
    await painted(page);
    assert.equal((await rowsOf(page, "#source"))[0][0], self);
  }
});

test("search prefers functions to files, and Enter goes to each match", inChromium, async (t) => {
  const trace = new TraceBuilder().status();
  const at = (name, line) => trace.script(name, "raytracer.lua", line)();
  const render = at("render", 1);
  trace.spend(9000, [render, at("shade", 2)]).spend(999, [render, at("trace", 3)]);
  const page = await openTrace(t, trace.spend(1, [render, at("retrace", 4)]).stop());
  const search = page.getByRole("searchbox");

  await search.fill("raytracer");
  assert.equal((await namesIn(page, "#functions")).length, 4);
  await search.fill("trace");
  assert.equal((await namesIn(page, "#functions")).length, 2);
  const other = page.locator("#graph .box.no-match").first();
  const look = await other.evaluate((one) => {
    const { opacity, color } = getComputedStyle(one);
    return [opacity, color === getComputedStyle(document.body).color];
  });
  assert.deepEqual(look, ["1", true]);

  await search.press("Enter");
  assert.equal(await textOf(page, "#selected-name"), "trace (raytracer.lua:3)");
  assert.ok(await page.getByRole("button", { name: "Reset zoom" }).isDisabled());
  // This one is too narrow to have had a box.
  await search.press("Enter");
  assert.equal(await textOf(page, "#graph .cursor"), "retrace (raytracer.lua:4)");
  assert.ok(await page.getByRole("button", { name: "Reset zoom" }).isEnabled());
});

test("the zoom and the choice outlast switches, but not Back or Escape", inChromium, async (t) => {
  const page = await openTrace(t, FRAMES);
  const place = () =>
    Promise.all(["#graph-status", "#selected-name"].map((id) => textOf(page, id)));
  const waitForRoot = () => page.locator("#graph-status", { hasText: /^all/ }).waitFor();

  await box(page, STEER).click();
  await page.goBack();
  await waitForRoot();
  await page.goForward();
  await page.locator("#graph-status", { hasText: STEER }).waitFor();
  await page.getByLabel("Hide idle").check();
  assert.deepEqual(await place(), [`${STEER}: 250 ms (96.2%)`, STEER]);
  await page.getByRole("radio", { name: "Allocations" }).check();
  assert.deepEqual(await place(), [`${STEER}: 50 kB (5.0%)`, STEER]);

  await page.locator("#source").press("Escape");
  await waitForRoot();
});

test("shares and the hottest line are in sight in any window", inChromium, async (t) => {
  const page = await openTrace(t, FRAMES, { sources: SOURCES });
  const isInSight = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const corners = [
          [left + 2, top + 2],
          [right - 2, bottom - 2],
        ];
        return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
      });

  await page.setViewportSize({ width: 1280, height: 800 });
  await painted(page);
  assert.ok(await isInSight(".hottest .line"));
  for (const width of [390, 900, 1024, 1150, 1366, 1920]) {
    await page.setViewportSize({ width, height: 2000 });
    for (const selector of ["#functions td:last-child .share", "#callers .share"]) {
      assert.ok(await isInSight(selector), `${selector} at ${width}`);
    }
  }
});
