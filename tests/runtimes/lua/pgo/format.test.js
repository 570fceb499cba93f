import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import {
  MAX_PGO_PROFILE_SIZE,
  parsePgoProfile,
  PgoFormatError,
  serializePgoProfile,
} from "../../../../dist/runtimes/lua/pgo/format.js";
import { diamond, FULL_FUNCTION, profileOf } from "./support/profiles.js";

const PROFILE = profileOf(diamond(1, 2), FULL_FUNCTION);
const TEXT = serializePgoProfile(PROFILE);

function assertRefused(text, message) {
  assert.throws(() => parsePgoProfile(text), { name: "PgoFormatError", message });
}

function withSecondFunction(fields) {
  const file = JSON.parse(TEXT);
  Object.assign(file.functions[1], fields);
  return JSON.stringify(file);
}

test("the profile that version 1 wrote, and that is never written again, still opens", () => {
  const text = readFileSync(new URL("version-1.pgo", import.meta.url), "utf8");
  assert.deepEqual(parsePgoProfile(text), PROFILE);
});

test("any names and counts come back as they were, one function to a line", () => {
  const text = fc.string({ unit: "binary" });
  const count = fc.maxSafeNat().map((number) => Math.floor(number / 2));
  fc.assert(
    fc.property(text, text, count, count, (name, chunk, taken, onward) => {
      const profile = profileOf(diamond(taken, onward, { name, chunk }), FULL_FUNCTION);
      const written = serializePgoProfile(profile);
      assert.deepEqual(parsePgoProfile(written), profile);
      assert.equal(written.split(/[\n\r\u2028\u2029]/).length, 5);
    }),
  );
});

test("a count too large for a double is written as the largest that is not", () => {
  const [{ entries }] = parsePgoProfile(
    serializePgoProfile(profileOf(diamond(2 ** 63, 1))),
  ).functions;
  assert.equal(entries, Number.MAX_SAFE_INTEGER);
});

test("a byte order mark, unknown fields and unknown types are passed over", () => {
  assert.deepEqual(parsePgoProfile(`\ufeff${TEXT}`), PROFILE);
  const text = withSecondFunction({ later: [1], operands: [2, 0, 99, 5, 2, 0, 3, 4] });
  assert.deepEqual(parsePgoProfile(text).functions[1].operands, [
    { offset: 2, operand: 0, counts: { integer: 4 } },
  ]);
});

test("what is not a profile is told from a damaged one and from a newer one", () => {
  assertRefused(" \n", /it is empty/);
  assertRefused("print(1)", /not a profile: it is not JSON/);
  assertRefused("Nettrace\u0014\0\0\0", /it is a trace.*pgo create/);
  assertRefused("null", /not a profile: its "format"/);
  assertRefused('{"format":"samplepoint-debug-info"}', /not a profile: its "format"/);
  assertRefused(TEXT.slice(0, -9), /damaged.*cut short/);
  assertRefused(TEXT.replace('"version":1', '"version":7'), /version 7 is not supported/);
  assertRefused(TEXT.replace('"version":1', '"version":"1"'), /damaged: "version"/);
  assertRefused(TEXT.replace("instrumented", "guessed"), /damaged: "source"/);
});

for (const [field, value, fault] of [
  ["schema", "abc", /16 hex digits/],
  ["chunk", 1, /needs a text/],
  ["runs", 0, /is 0/],
  ["entries", -1, /whole number.*not -1/],
  ["entries", 0.5, /whole number.*not 0.5/],
  ["blocks", [], /first instruction/],
  ["blocks", [0, 1], /groups of 3/],
  ["blocks", [0, 1, 1, 0, 1, 1], /order/],
  ["blocks", [0, 1, 1, 8, 1, 1], /from 0 to 7, not 8/],
  ["edges", [0, 4, 1], /from 0 to 3, not 4/],
  ["edges", [1, 2, 1, 0, 1, 1], /order/],
  ["operands", [0, 2, 0, 1], /from 0 to 1, not 2/],
  ["calls", [[]], /whole number/],
  ["calls", [[0, 0, 1, 1]], /needs a text/],
  ["hints", [1, 2 ** 32], /not 4294967296/],
  ["hints", null, /needs a list/],
]) {
  test(`${field} of ${JSON.stringify(value)} is refused, with its function's name`, () => {
    const where = `function 2 \\("Héro:move"\\), "${field}"`;
    assertRefused(withSecondFunction({ [field]: value }), new RegExp(`${where}.*${fault.source}`));
  });
}

test("a profile over the size limit is neither read nor written", () => {
  assertRefused(TEXT.padEnd(MAX_PGO_PROFILE_SIZE + 1), /at most 32 MiB/);
  const huge = profileOf(diamond(1, 1, { name: "é".repeat(MAX_PGO_PROFILE_SIZE / 2) }));
  assert.throws(() => serializePgoProfile(huge), /at most 32 MiB/);
});

test("deep nesting is refused like any other damage", () => {
  const nested = "[".repeat(200_000) + "]".repeat(200_000);
  assertRefused(TEXT.replace(/"blocks":\[[^\]]*\]/, `"blocks":${nested}`), /"blocks"/);
});

function assertUsableOrRefused(text) {
  let profile;
  try {
    profile = parsePgoProfile(text);
  } catch (error) {
    assert.ok(error instanceof PgoFormatError, error);
    assert.match(error.message, /^\P{Cc}{1,800}$/u);
    return;
  }
  for (const { instructions, entries, blocks, edges, operands, calls } of profile.functions) {
    assert.ok([...blocks, ...operands, ...calls].every(({ offset }) => offset < instructions));
    assert.ok(edges.every(({ from, to }) => from in blocks && to in blocks));
    const counts = [entries, ...[...blocks, ...edges].map(({ count }) => count)];
    assert.ok(counts.every((count) => Number.isSafeInteger(count) && count >= 0));
  }
  assert.equal(
    parsePgoProfile(serializePgoProfile(profile)).functions.length,
    profile.functions.length,
  );
}

test("fuzzing: a text with any part replaced is usable or refused in one line", () => {
  const insert = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(..."09-.e,[]"));
  fc.assert(
    fc.property(fc.nat(TEXT.length), fc.nat(4), insert, (at, removed, inserted) =>
      assertUsableOrRefused(TEXT.slice(0, at) + inserted + TEXT.slice(at + removed)),
    ),
    { numRuns: 3000 },
  );
});

/** Every place in a JSON value, as its holder and its key. */
function placesIn(value) {
  return value instanceof Object
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];
}

test("fuzzing: valid JSON with any value replaced is usable or refused in one line", () => {
  const value = fc.oneof(fc.jsonValue(), fc.integer({ min: -2, max: 20 }), fc.double());
  fc.assert(
    fc.property(fc.nat(), fc.option(value, { nil: undefined }), (choice, replacement) => {
      const file = JSON.parse(TEXT);
      const places = placesIn(file);
      const [holder, key] = places[choice % places.length];
      holder[key] = replacement;
      assertUsableOrRefused(JSON.stringify(file));
    }),
    { numRuns: 3000 },
  );
});
