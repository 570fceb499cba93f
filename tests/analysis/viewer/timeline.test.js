import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { readProfile, summarizeFunctions } from "../../../dist/trace/index.js";
import { formatMs } from "../../../dist/analysis/viewer/format.js";
import { inChromium } from "../../browser/support/chromium.js";
import { createGame } from "../../record/support/game.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";
import { framesTrace, SAVE, STEER, UPDATE } from "./support/frames.js";
import { drag, healthOf, namesIn, openProfile, openTrace } from "./support/page.js";
import { percentsPainted, pointIn, rowsOf, textOf, track } from "./support/page.js";

const FRAMES = framesTrace();
const clickAt = async (page, selector, fraction) =>
  page.mouse.click(...(await pointIn(page, selector, fraction)));
const tooltipAt = async (page, x, y) => {
  await page.mouse.move(x, y);
  return page.locator("#tooltip > *").allTextContents();
};

test(
  "a slow frame stands out, names its cause, and is selected by a click",
  inChromium,
  async (t) => {
    const page = await openTrace(t, FRAMES);
    assert.deepEqual(await page.evaluate(percentsPainted, [track("Frames"), "bad"]), [60, 61]);
    const tooltip = await tooltipAt(page, ...(await pointIn(page, track("Frames"), 0.605)));
    assert.deepEqual(tooltip.slice(0, 3), [
      "Frame 31: 15.0 ms",
      "3.0 times the median, 5.0 ms",
      "Most self time: string.rep in save, 60.0%",
    ]);

    await clickAt(page, track("Frames"), 0.605);
    assert.equal(await textOf(page, "#selection-options"), "--label frame=31");
    assert.equal(await textOf(page, "#graph-status"), "all: 15.0 ms (100.0%)");
    assert.deepEqual(await namesIn(page, "#functions"), ["string.rep", STEER, SAVE, UPDATE]);
    assert.deepEqual((await rowsOf(page, "#source"))[0], ["", "9.0 ms", "9.0 ms", "21", ""]);
    assert.deepEqual(await page.evaluate(percentsPainted, [track("Function"), "heat"]), [60, 61]);

    await page.locator("#tracks").press("ArrowRight");
    assert.equal(await textOf(page, "#selected-part"), "Frame 32: 5.0 ms");
    await page.getByRole("button", { name: "Frame 31 15.0 ms" }).click();
    await page.getByRole("button", { name: "Zoom in" }).click();
    const zoomed = await page.evaluate(percentsPainted, [track("Frames"), "bad"]);
    assert.deepEqual([zoomed[0], zoomed.at(-1)], [16, 83]);
  },
);

test("a dragged range gives what its command-line options give", inChromium, async (t) => {
  const page = await openTrace(t, FRAMES);
  await drag(page, track("Activity"), 0.71, 0.45);

  const options = await textOf(page, "#selection-options");
  const [fromMs, toMs] = /^--from-ms (\S+) --to-ms (\S+)$/.exec(options).slice(1).map(Number);
  assert.deepEqual([Math.round(fromMs / 10), Math.round(toMs / 10)], [45, 71]);
  const expected = summarizeFunctions(readProfile(FRAMES, { filter: { fromMs, toMs } }));
  assert.deepEqual(
    (await rowsOf(page, "#functions")).map(([name, , total]) => [name, total.replace(/ \S+%/, "")]),
    expected.map(({ name, totalMs }) => [name, formatMs(totalMs)]),
  );
  assert.deepEqual(await namesIn(page, "[aria-label=Marks]"), ["enter tower"]);
  assert.deepEqual(await rowsOf(page, "[aria-label=Counters]"), [
    ["enemies", "24", "30", "36", "36"],
  ]);
  assert.deepEqual(await rowsOf(page, '[aria-label="Collector cycles"]'), [
    ["full", "13", "36 kB", "36 kB"],
  ]);
  await page.getByRole("radio", { name: "Allocations" }).check();
  assert.equal(await textOf(page, "#graph-status"), "all: 963 kB (100.0%)");
});

test("labels and marks select, and Back and Escape undo", inChromium, async (t) => {
  const page = await openTrace(t, FRAMES);
  const selected = () => textOf(page, "#selected-part");

  await clickAt(page, track("level"), 0.2);
  assert.equal(await selected(), "level=cave");
  assert.deepEqual(await namesIn(page, "#functions"), ["[idle]", STEER, UPDATE]);
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByRole("button", { name: "level=tower" }).click();
  assert.equal(await textOf(page, "#graph-status"), "all: 500 ms (100.0%)");
  await clickAt(page, track("Marks"), 0.2);
  assert.equal(await selected(), "0.0 ms to 500.0 ms");

  await page.goBack();
  await page.locator("#selected-part", { hasText: "level=tower" }).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await textOf(page, "#graph-status"), "all: 1000 ms (100.0%)");
});

test("a capture opens on its slow frame, and the chart has it in order", inChromium, async (t) => {
  const page = await openTrace(t, framesTrace({ isCaptured: true }));
  assert.equal(await textOf(page, "#selected-part"), "Frame 31: 15.0 ms");
  assert.equal(await textOf(page, "#selected-name"), SAVE);

  await page.getByRole("radio", { name: "Flame chart" }).check();
  const { x, y, width } = await page.locator("#chart-canvas").boundingBox();
  const spot = (fraction, row) => [x + fraction * width, y + 20 * row + 10];
  assert.deepEqual(await tooltipAt(page, ...spot(0.5, 0)), [UPDATE, "15.0 ms, from 600.0 ms"]);
  assert.deepEqual(await tooltipAt(page, ...spot(0.1, 1)), [STEER, "5.0 ms, from 600.0 ms"]);
  assert.deepEqual(await tooltipAt(page, ...spot(0.99, 1)), [SAVE, "10.0 ms, from 605.0 ms"]);
  const builtin = await page.evaluate(percentsPainted, ["#chart-canvas", "native"]);
  assert.deepEqual([builtin[0], builtin.at(-1)], [33, 93]);

  await page.mouse.dblclick(...spot(0.1, 1));
  assert.deepEqual(await namesIn(page, "#functions"), [STEER, UPDATE]);
});

test("a recording that went on after a slow frame opens whole", inChromium, async (t) => {
  const page = await openTrace(t, framesTrace({ isCaptured: true, goesOn: true }));
  assert.equal(await textOf(page, "#graph-status"), "all: 1000 ms (100.0%)");
});

test("tracks that do not fit are counted, and can be shown", inChromium, async (t) => {
  const lua = await createLua({ perf: true });
  const session = lua.profiler.start({ counters: true });
  lua.run("for _ = 1, 1e5 do end");
  for (let index = 0; index < 8; index++) {
    lua.profiler.setCounter(`own ${index}`, index);
  }
  const page = await openTrace(t, session.stop());
  const bottomOf = (selector) =>
    page.locator(selector).evaluate((one) => one.getBoundingClientRect().bottom);

  assert.ok((await bottomOf(track("own 7"))) < (await bottomOf(track("heap-size"))));
  const heap = (await rowsOf(page, "[aria-label=Counters]")).find(([name]) => name === "heap-size");
  assert.match(heap.at(-1), /^[\d.]+ kB$/);

  await page.getByRole("button", { name: /^\d+ more tracks$/ }).click();
  assert.ok((await bottomOf(".track >> nth=-1")) <= (await bottomOf("#tracks")));
  assert.ok((await bottomOf("#details")) <= (await bottomOf("#screen")));
  await page.getByRole("button", { name: "Fewer tracks" }).click();
  assert.ok((await bottomOf(track("heap-size"))) > (await bottomOf("#tracks")));
});

test("a share is drawn over the second that it is of", inChromium, async (t) => {
  const { lua, clock } = await createGame(t);
  const session = lua.profiler.start({ counters: true });
  lua.call("update", 1000);
  clock.nowMs += 1000;
  lua.call("update", 1);
  clock.nowMs += 999;
  const page = await openTrace(t, session.stop());
  const shareAt = async (fraction) =>
    (await tooltipAt(page, ...(await pointIn(page, track("time-in-guest"), fraction))))[0];

  await page.locator(track("time-in-guest")).scrollIntoViewIfNeeded();
  assert.match(await shareAt(1 / 6), /: (99\.\d|100\.0)%$/);
  assert.match(await shareAt(1 / 2), /: 0\.\d+%$/);
});

test("the profiler's own work does not cut a call in the chart", inChromium, async (t) => {
  const trace = new TraceBuilder().status();
  const update = trace.script("update", "g.lua", 1);
  trace.spend(4, [update(2)]).spend(2, [trace.builtin("[profiler]")]);
  const page = await openTrace(t, trace.spend(4, [update(3)]).stop());
  await page.getByRole("radio", { name: "Flame chart" }).check();

  const { x, y, width } = await page.locator("#chart-canvas").boundingBox();
  assert.deepEqual(await tooltipAt(page, x + width / 2, y + 10), [UPDATE, "10.0 ms, from 0.0 ms"]);
  assert.equal((await tooltipAt(page, x + width / 2, y + 30))[0], "[profiler]");
});

test("without frames, the bursts of work between waits are the bars", inChromium, async (t) => {
  const page = await openTrace(t, framesTrace({ isLabelled: false }));

  await page.getByRole("button", { name: "Burst 31 15.0 ms" }).click();
  assert.equal(await textOf(page, "#selection-options"), "--from-ms 600 --to-ms 615");
  assert.equal(await textOf(page, "#selected-name"), SAVE);
});

test("threads are summed by that name, and each can be selected", inChromium, async (t) => {
  const trace = new TraceBuilder();
  const [wait, work] = ["Wait", "Work"].map((name) => trace.method({ name }));
  for (const atMs of [0, 50, 100]) {
    trace.sample([wait], { threadId: 7, atMs }).sample([work], { threadId: 8, atMs });
  }
  const page = await openTrace(t, trace.finish());
  const health = await healthOf(page);
  assert.deepEqual([health.Duration, health["Sum of 2 threads"]], ["100 ms", "200 ms"]);

  await clickAt(page, track("Thread 8"), 0.5);
  assert.match((await namesIn(page, "#functions")).join(), /^[^,]*Work$/);
  await page.getByRole("radio", { name: "Flame chart" }).check();
  assert.equal(await textOf(page, "#chart-status"), "Thread 8, 0.0 ms to 100.0 ms");
});

test("a trace too long for a timeline still opens whole", inChromium, async (t) => {
  const profile = readProfile(FRAMES, { history: true, maxHistory: 100 });
  const page = await openProfile(t, profile);

  assert.match(await textOf(page, "#warnings"), /no timeline.*--from-ms/);
  assert.ok(await page.locator("#timeline").isHidden());
  assert.equal(await textOf(page, "#graph-status"), "all: 1000 ms (100.0%)");
  assert.deepEqual((await rowsOf(page, "[aria-label=Labels]"))[0], [
    "level=cave",
    "500 ms",
    "50.0%",
  ]);
});

test(
  "a frame's number that is used twice is two bars, each selected alone",
  inChromium,
  async (t) => {
    const trace = new TraceBuilder().status();
    const [first, again] = ["first", "again"].map((name) => trace.builtin(name));
    trace.label(0, "frame", "1").spend(10, [first]).label(0, "frame", "2").spend(60, [first]);
    const page = await openTrace(t, trace.label(0, "frame", "1").spend(30, [again]).stop());

    await clickAt(page, track("Frames"), 0.9);
    assert.equal(await textOf(page, "#selected-part"), "Frame 1: 30.0 ms");
    assert.equal(
      await textOf(page, "#selection-options"),
      "--label frame=1 --from-ms 70 --to-ms 100",
    );
    assert.deepEqual(await namesIn(page, "#functions"), ["again"]);
    await clickAt(page, track("Frames"), 0.05);
    assert.equal(await textOf(page, "#selected-part"), "Frame 1: 10.0 ms");
  },
);
