import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { healthOf, namesIn } from "../analysis/viewer/support/page.js";
import { downloadDuring, inChromium, openPage } from "./support/chromium.js";
import { startDemo } from "./support/demo.js";

const FIRST_FRAME_COUNT = 20;
const LAST_FRAME_COUNT = 640;

const press = (page, name) => page.getByRole("button", { name }).click();
const enabledButtons = (page) =>
  page.locator("[aria-label=Profiler] button:enabled").allTextContents();
const viewerOf = (page) => page.frameLocator("#viewer");

async function recordFrames(page, frameCount) {
  await press(page, "Record");
  assert.deepEqual(await enabledButtons(page), ["Stop"]);
  await page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) {
      await new Promise(requestAnimationFrame);
    }
  }, frameCount);
  await press(page, "Stop");
  assert.deepEqual(await enabledButtons(page), ["Record", "Download"]);

  const { fileName, bytes } = await downloadDuring(page, () => press(page, "Download"));
  assert.equal(fileName, "flock.nettrace");
  return profileOf(bytes);
}

function functionNames({ functions }) {
  return [...functions.keys()].map((name) => name.replace(/:\d+\)$/, ")"));
}

/** A faster machine takes fewer samples in a frame, so it is given more frames. */
async function recordUntilSeen(page, wanted) {
  for (let frameCount = FIRST_FRAME_COUNT; ; frameCount *= 2) {
    const profile = await recordFrames(page, frameCount);
    const seen = functionNames(profile);
    if (wanted.every((name) => seen.includes(name))) {
      return profile;
    }
    assert.ok(frameCount < LAST_FRAME_COUNT, `wanted ${wanted}, but saw ${seen}`);
  }
}

test("the demo's download shows Lua, the host's drawing and idle time", inChromium, async (t) => {
  const page = await openPage(t, await startDemo(t));
  const profile = await recordUntilSeen(page, [
    "frame (main.lua)",
    "Flock:update (flock.lua)",
    "Naive:find_neighbours (search/naive.lua)",
    "canvas.drawBird",
    "[idle]",
  ]);

  assert.equal(profile.truncated, false);
  assert.equal(profile.lostEvents, 0);
  // Chromium's step in a page without isolation headers.
  assert.ok(Math.abs(profile.clockStepMs - 0.1) < 0.02, `the step is ${profile.clockStepMs} ms`);

  const viewer = viewerOf(page);
  const samples = profile.samples.toLocaleString("en");
  await viewer.locator("#health").getByText(samples, { exact: true }).waitFor();
  assert.deepEqual(await namesIn(viewer, "#functions"), [...profile.functions.keys()]);
  await viewer.locator("#functions").getByRole("button", { name: "Naive:find_neighbours" }).click();
  assert.match(await viewer.locator("#source").textContent(), /function Naive:find_neighbours/);
});

test("a second recording follows the settings changed since the first", inChromium, async (t) => {
  const page = await openPage(t, await startDemo(t));
  assert.equal((await recordFrames(page, 2)).allocations, null);
  await page.getByLabel("Neighbour search").selectOption("Grid");
  await page.getByLabel("Allocations").check();

  const profile = await recordUntilSeen(page, ["Grid:find_neighbours (search/grid.lua)"]);
  assert.doesNotMatch(functionNames(profile).join("\n"), /naive/);
  const search = profile.labels.find(({ key }) => key === "search");
  assert.deepEqual(
    search.values.map(({ value }) => value),
    ["grid"],
  );

  await viewerOf(page).getByRole("radio", { name: "Allocations" }).check();
  assert.match((await namesIn(viewerOf(page), "#functions")).join(), /Grid\.new/);
});

/** Runs in the page. Time passes only when asked, so that the hawk's frame alone is slow. */
function installSteppingClock() {
  let nowMs = 0;
  performance.now = () => (nowMs += 0.02);
}

test("a frame over its budget is caught, and shown alone or in context", inChromium, async (t) => {
  const page = await openPage(t, "about:blank");
  await page.addInitScript(installSteppingClock);
  await page.goto(await startDemo(t));
  await page.getByLabel("Watch for slow frames").check();
  await page.getByLabel("Neighbour search").selectOption("Grid");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.ok(await page.locator("#viewer").isHidden());

  await press(page, "Send a hawk");
  const status = await page.getByText(/^Frame \d+ took/).textContent();
  const viewer = viewerOf(page);
  await viewer.locator("#graph").getByText("hawk.dive").waitFor();
  assert.equal((await healthOf(viewer)).Filter, `frame=${/\d+/.exec(status)}`);
  assert.ok((await namesIn(viewer, "[aria-label=Labels]")).includes("phase=hunt"));

  await page.getByLabel("Show only the slow frame").uncheck();
  await viewer.getByText("search grid").waitFor();
  assert.deepEqual(await namesIn(viewer, "[aria-label=Marks]"), ["search grid", "hawk"]);

  const { fileName, bytes } = await downloadDuring(page, () => press(page, "Download"));
  assert.equal(fileName, "slow-frame.nettrace");
  assert.equal(profileOf(bytes).counters[0].last, 400);
});
