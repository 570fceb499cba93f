import { test } from "node:test";
import { createGame, DRAW, UPDATE, wholeProfileOf } from "../record/support/game.js";
import { findDotnetTrace, skipUnless } from "../support/requirements.js";
import { folderWithTrace } from "../trace/support/command.js";
import { assertAgree, convertedStacks } from "./support/dotnet-trace.js";

const options = { skip: skipUnless(findDotnetTrace(), "dotnet-trace") };

const OUR_NAMES = { update: UPDATE, draw: DRAW };

test("dotnet-trace reads a later trace of a continuous session as we do", options, async (t) => {
  const { lua } = await createGame(t);
  const traces = [];
  const onTrace = (bytes) => traces.push(bytes);
  const session = lua.profiler.start({ intervalMs: 10, everySeconds: 2, onTrace });
  for (let frame = 0; frame < 100; frame++) {
    lua.profiler.setCounter("frame", frame);
    lua.profiler.setLabel("turn", frame % 2);
    lua.call("update", 30);
    lua.call("draw", 8);
    await Promise.resolve();
  }
  session.stop();

  const rename = (name) => OUR_NAMES[/update|draw/.exec(name)] ?? name.replace(/.*\[C\]\./, "");
  const { stacks } = convertedStacks(folderWithTrace(t, traces[1]).folder, rename);
  assertAgree(stacks, wholeProfileOf(traces[1]).stacks, 1);
});
