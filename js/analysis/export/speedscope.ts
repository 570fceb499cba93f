// speedscope's own format, as profiles of its "sampled" type.

import { sumOf } from "../../base/maps.js";
import type { Allocations, Frame, Profile, Stack } from "../../trace/model/profile.js";
import { jsonArray, toJson } from "./json-pieces.js";
import { Numbering } from "./numbering.js";
import { allocationStacks, samplesByThread } from "./stacks.js";

/** Names the format. Nothing fetches it. */
const SCHEMA = "https://www.speedscope.app/file-format-schema.json";

interface Sample {
  readonly stack: Stack;
  readonly weight: number;
}

interface SampledProfile {
  readonly name: string;
  readonly unit: "milliseconds" | "bytes";
  /** Gone through more than once. */
  readonly samples: Iterable<Sample>;
}

/** A profile for each thread, with its samples in the order of time. */
export function speedscopeTime(profile: Profile, title: string): Iterable<string> {
  const threads = samplesByThread(profile);
  // speedscope refuses a file with no profile.
  const timelines = threads.size === 0 ? [[0, []] as const] : [...threads];
  const profiles = timelines.map(([threadId, timeline]): SampledProfile => ({
    name: threads.size > 1 ? `${title}, thread ${threadId}` : title,
    unit: "milliseconds",
    samples: {
      *[Symbol.iterator]() {
        for (const { stack, ms } of timeline) {
          yield { stack, weight: ms };
        }
      },
    },
  }));
  return speedscopeFile(profiles, title);
}

export function speedscopeAllocations(allocations: Allocations, title: string): Iterable<string> {
  const samples = allocationStacks(allocations).map((stack) => ({ stack, weight: stack.amount }));
  return speedscopeFile([{ name: title, unit: "bytes", samples }], title);
}

function* speedscopeFile(profiles: readonly SampledProfile[], title: string): Generator<string> {
  const frames = new Numbering<Frame>();
  yield `{"$schema":"${SCHEMA}","exporter":"samplepoint","name":${toJson(title)},"profiles":[`;
  for (const [index, { name, unit, samples }] of profiles.entries()) {
    const endValue = sumOf(samples, ({ weight }) => weight);
    yield `${index === 0 ? "" : ","}{"type":"sampled","name":${toJson(name)},"unit":"${unit}",`;
    yield `"startValue":0,"endValue":${endValue},"samples":`;
    yield* jsonArray(samples, ({ stack }) =>
      stack.locations.map(({ frame }) => frames.numberOf(frame)),
    );
    yield `,"weights":`;
    yield* jsonArray(samples, ({ weight }) => weight);
    yield "}";
  }
  yield `],"shared":{"frames":`;
  yield* jsonArray(frames.items, frameEntry);
  yield "}}\n";
}

function frameEntry({ name, chunk, definedLine, definedColumn }: Frame): object {
  if (chunk === null) {
    return { name };
  }
  return {
    name,
    file: chunk,
    line: definedLine,
    col: definedColumn === 0 ? undefined : definedColumn,
  };
}
