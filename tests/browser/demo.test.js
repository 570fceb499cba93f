import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { downloadDuring, inChromium, openPage } from "./support/chromium.js";
import { startDemo } from "./support/demo.js";

const FIRST_FRAME_COUNT = 20;
const LAST_FRAME_COUNT = 640;

const press = (page, name) => page.getByRole("button", { name }).click();
const enabledButtons = (page) => page.locator("button:enabled").allTextContents();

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

  const shown = await page.locator("tbody td:first-child").allTextContents();
  assert.deepEqual(shown, [...profile.functions.keys()].slice(0, 10));
});

test("a second recording shows only the search chosen since the first", inChromium, async (t) => {
  const page = await openPage(t, await startDemo(t));
  await recordFrames(page, 2);
  await page.getByLabel("Neighbour search").selectOption("Grid");

  const profile = await recordUntilSeen(page, ["Grid:find_neighbours (search/grid.lua)"]);
  assert.doesNotMatch(functionNames(profile).join("\n"), /naive/);
});
