// Where QuickJS has been wrong, it gives what Node gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { createQuickJS } from "../../../dist/quickjs/index.js";

const quickjs = await createQuickJS();

for (const source of [
  `(function () { var s = "a"; s += { valueOf() { s = 0x7ffffff0; return "b" } }; return s })()`,
  "BigInt.asUintN(32, 0xdeadbeefn)",
  "BigInt.asUintN(64, -1n)",
  "0xff.toString(2)",
  "0b11.toString() + 0o17.toString()",
]) {
  test(source, () => assert.equal(quickjs.run(source), runInNewContext(source)));
}

/** Runs `work` in both engines with TZ set, and compares the lists that it returns. */
function compareIn(zone, work, input) {
  process.env.TZ = zone;
  const expected = work(input);
  const actual = quickjs.run(`(${work})`)(input);
  assert.ok(expected.length > 0);
  assert.deepEqual(actual.filter((each, index) => each !== expected[index]).slice(0, 5), []);
  assert.equal(actual.length, expected.length);
}

/** The noon, in UTC, after each change of offset. */
function daysOfChanges(zone) {
  process.env.TZ = zone;
  const dayMs = 86_400_000;
  const days = [];
  for (const year of [1883, 1895, 1941, 1945, 1972, 1994, 2011, 2018, 2024, 2040]) {
    for (let time = Date.UTC(year, 0, 1, 12); time < Date.UTC(year + 1, 0, 2); time += dayMs) {
      if (new Date(time).getTimezoneOffset() !== new Date(time - dayMs).getTimezoneOffset()) {
        days.push(time);
      }
    }
  }
  return days;
}

function localTimesAround(days) {
  const results = [];
  for (const time of days) {
    const [year, month, day] = new Date(time).toISOString().split(/[-T]/).map(Number);
    for (let minutes = -36 * 60; minutes < 36 * 60; minutes += 30) {
      const built = new Date(year, month - 1, day, 0, minutes);
      const wall = new Date(Date.UTC(year, month - 1, day, 0, minutes)).toISOString().slice(0, -1);
      const moved = new Date(time).setHours(0, minutes);
      const fields = [built.getDate(), built.getHours(), built.getMinutes(), built.getSeconds()];
      results.push(
        [wall, +built, Date.parse(wall), moved, built.getTimezoneOffset(), fields].join(),
      );
    }
  }
  return results;
}

for (const zone of [
  "Australia/Sydney",
  "Australia/Lord_Howe", // changes by half an hour
  "America/New_York",
  "America/Sao_Paulo", // at midnight
  "America/St_Johns",
  "Europe/London",
  "Europe/Berlin",
  "Africa/Monrovia", // had seconds in its offset
  "Africa/Casablanca",
  "Asia/Tehran",
  "Pacific/Apia", // skipped a day
  "Pacific/Kiritimati",
]) {
  test(`local times around each change of the clocks in ${zone}`, () => {
    compareIn(zone, localTimesAround, daysOfChanges(zone));
  });
}

test("midnight before the clocks go forward in Sydney", () => {
  process.env.TZ = "Australia/Sydney";
  const source = "var day = new Date(2024, 9, 6); [day.getDate(), day.getHours()]";
  assert.deepEqual(quickjs.run(source), [6, 0]);
});

const DATES = [
  "2021-05-06",
  "2021/5/6",
  "05/06/2021",
  "5-6-2021",
  "May 6, 2021",
  "06-May-21",
].concat("Thu, 06 May 2021");
const TIMES = [
  "",
  " 07:08",
  " 07:08:09",
  " 7:08:09.123456",
  " 7:08 PM",
  " 24:00:00",
  "T07:08",
  "t07:08:09.5",
];
const ZONES = [
  "Z",
  "z",
  "-0300",
  "+0530",
  "-03:30",
  "-03",
  "-0030",
  "-0000",
  "+1400",
  "GMT",
  "GMT-0300",
].concat("GMT+5:30", "GMT -3", "UTC-03:00", "EST", "GMT-0300 (Brasilia Standard Time)");

test("a date string that Node can read has the same time", () => {
  const zones = ["", ...ZONES.map((zone) => ` ${zone}`)];
  const texts = DATES.flatMap((date) =>
    TIMES.flatMap((time) => zones.concat(time ? ZONES : []).map((zone) => date + time + zone)),
  );
  texts.push("+275760-09-13T03:00:00+03:00", "-271821-04-19T21:00:00-03:00");
  const readable = texts.filter((text) => !Number.isNaN(Date.parse(text)));
  assert.ok(readable.includes("2021-05-06 07:08:09-0300"));
  for (const zone of ["UTC", "Australia/Sydney", "America/St_Johns"]) {
    compareIn(zone, (list) => list.map((text) => `${text}: ${Date.parse(text)}`), readable);
  }
});

test("an offset is never taken for a year", () => {
  for (const text of ["2021.05.06 -0300", "May 6 2021 7:08 +2460", "May 6 2021 +0300"]) {
    assert.ok(Number.isNaN(quickjs.run("Date.parse")(text)), text);
  }
});

test("sizes that wrap around 32 bits, and long chains, leave the state alive", async () => {
  const engine = await createQuickJS();
  for (const copy of ["toReversed()", "with(0, 1)", "toSpliced(0, 0)", "toSorted()"]) {
    assert.throws(() => engine.run(`Array(2 ** 29 + 1).${copy}`), /out of memory/);
  }
  const helpers = `{ let it = [1].values();
    for (let i = 0; i < 5e4; i++) it = it.map((x) => x);
    it.next() }`;
  assert.throws(() => engine.run(helpers), /Maximum call stack/);
  const weakChain = `var chain = new WeakMap(), first = Symbol(), key = first;
    for (let i = 0; i < 1e5; i++) chain.set(key, (key = Symbol()));
    first = key = null; "freed"`;
  assert.equal(engine.run(weakChain), "freed");
});
