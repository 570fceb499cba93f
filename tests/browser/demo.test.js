import assert from "node:assert/strict";
import { after, test } from "node:test";
import { workshop } from "../support/background.js";
import { profileOf } from "../support/profile.js";
import { namesIn } from "../analysis/viewer/support/page.js";
import { downloadDuring, inChromium, openPage } from "./support/chromium.js";
import { startDemo } from "./support/demo.js";
import { driveFirefox, inFirefox } from "./support/firefox.js";

const FIRST_FRAME_COUNT = 20;
const LAST_FRAME_COUNT = 640;

const demoUrl = await startDemo({ after });

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const enabledButtons = (page) =>
  page.locator("[aria-label=Profiler] button:enabled").allTextContents();
const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
const download = (page) => downloadDuring(page, () => press(page, "Download"));
const viewerOf = (page) => page.frameLocator("#viewer");

async function recordFrames(page, frameCount) {
  await press(page, "Record");
  assert.ok(await page.getByRole("button", { name: "Record" }).isDisabled());
  await page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) {
      await new Promise(requestAnimationFrame);
    }
  }, frameCount);
  await press(page, "Stop");
  assert.deepEqual(await enabledButtons(page), ["Record", "Download"]);

  const { fileName, bytes } = await download(page);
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
  const page = await openPage(t, demoUrl);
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
  const page = await openPage(t, demoUrl);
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

test("its leak is most of what stays live, and little of what is made", inChromium, async (t) => {
  const page = await openPage(t, demoUrl);
  await page.getByLabel("Birds", { exact: true }).fill("100");
  await page.getByLabel("Allocations").check();
  await recordFrames(page, 150);
  const place = workshop(t, { "flock.nettrace": (await download(page)).bytes });
  const report = ["report", "flock.nettrace", "--live", "--allocations", "--json"];
  const { stdout } = await place.samplepoint(...report).ended;
  const { live, allocations } = JSON.parse(stdout);
  assert.match(live.functions[0].name, /^trail\.extend/);
  assert.match(allocations.functions[0].name, /^sprite_of/);

  const snapshot = await downloadDuring(page, () => press(page, "Save a heap snapshot"));
  assert.ok(JSON.parse(snapshot.bytes).strings.includes("points"));
});

/** Runs in the page. Time passes only when asked, so that the hawk's frame alone is slow. */
function installSteppingClock() {
  let nowMs = 0;
  performance.now = () => (nowMs += 0.02);
}

async function watchingDemo(t) {
  const page = await openPage(t, "about:blank");
  await page.addInitScript(installSteppingClock);
  await page.goto(demoUrl);
  await page.getByLabel("Watch for slow frames").check();
  await page.getByLabel("Neighbour search").selectOption("Grid");
  await nextFrame(page);
  return page;
}

async function sendHawk(page) {
  await press(page, "Send a hawk");
  return page.getByText(/Frame \d+ took/).textContent();
}

test("a frame over its budget is caught, and the viewer opens on it", inChromium, async (t) => {
  const page = await watchingDemo(t);
  assert.ok(await page.locator("#viewer").isHidden());

  const [frame] = /Frame \d+/.exec(await sendHawk(page));
  const viewer = viewerOf(page);
  await viewer.locator("#graph").getByText("hawk.dive").waitFor();
  assert.ok((await viewer.locator("#selected-part").textContent()).startsWith(`${frame}:`));

  const { fileName, bytes } = await download(page);
  assert.equal(fileName, "slow-frame.nettrace");
  assert.equal(profileOf(bytes).counters[0].last, 400);
});

test("a slow frame leaves a recording, and word of the next, alone", inChromium, async (t) => {
  const page = await watchingDemo(t);
  await press(page, "Record");
  await press(page, "Stop");
  await press(page, "Record");
  assert.match(await sendHawk(page), /Recording….*Choose it under Traces/);
  assert.equal((await download(page)).fileName, "flock.nettrace");

  await page.getByLabel("Traces").selectOption({ index: 1 });
  assert.equal((await download(page)).fileName, "slow-frame.nettrace");
});

test("collect --tab records it, and calls no page busy before that", inChromium, async (t) => {
  const place = workshop(t);
  const collecting = place.samplepoint("collect", "--tab", "--port", "0", "--duration", "1");
  const [, port] = await collecting.says(/ws:.*:(\d+)/);
  const page = await openPage(t, demoUrl);
  await page.getByLabel("Port").fill(port);
  await page.getByLabel("Let tools attach").check();

  const { status, stderr } = await collecting.ended;
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr.split("a page connected")[0], /waited for/);
  assert.ok(functionNames(place.profile()).includes("frame (main.lua)"));
});

const PHONE = { width: 390, height: 700 };
const ENTER = "\uE007";

/** The same steps for either browser, whose `tab` can evaluate, press Enter and reload. */
async function useWithKeyboardOnPhone(tab) {
  const until = async (condition) => {
    while (!(await tab.evaluate(condition))) {
      await nextFrame(tab);
    }
  };
  const ready = () => until(() => !document.getElementById("record").disabled);
  const state = () =>
    tab.evaluate(() => ({
      focus: document.activeElement.id,
      places: ["record", "stop", "hawk"].map((id) =>
        document.getElementById(id).getBoundingClientRect().toJSON(),
      ),
      history: history.length,
    }));

  await ready();
  await tab.evaluate(() => document.getElementById("record").focus());
  const first = await state();
  for (const focus of ["stop", "record", "stop", "record"]) {
    await tab.pressEnter();
    await nextFrame(tab);
    assert.deepEqual(await state(), { ...first, focus });
  }

  await until(() => !document.getElementById("cue").hidden);
  await tab.evaluate(() => document.getElementById("cue").focus());
  await tab.pressEnter();
  await until(() => document.getElementById("cue").hidden);
  assert.ok(
    await tab.evaluate(() => document.getElementById("viewer").getBoundingClientRect().top < 50),
  );
  assert.equal((await state()).history, first.history);

  await tab.reload();
  await ready();
  assert.ok(await tab.evaluate(() => document.getElementById("download").disabled));
}

test("in Chromium nothing jumps, and the focus and the history are kept", inChromium, async (t) => {
  const page = await openPage(t, demoUrl);
  await page.setViewportSize(PHONE);
  await useWithKeyboardOnPhone({
    evaluate: (work) => page.evaluate(work),
    pressEnter: () => page.keyboard.press("Enter"),
    reload: () => page.reload(),
  });
});

test("so it is in Firefox, where a reload also disables Download", inFirefox, async (t) => {
  const { evaluate, press, send } = await driveFirefox(t, demoUrl, PHONE);
  await useWithKeyboardOnPhone({
    evaluate,
    pressEnter: () => press(ENTER),
    reload: () => send("browsingContext.reload", { wait: "complete" }),
  });
});
