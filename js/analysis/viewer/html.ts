// Makes the page. It needs nothing of Node, so that an app can show a trace that it has just taken.

import { toJson } from "../export/json-pieces.js";
import { groupBy } from "../../base/maps.js";
import type { Frame, History, Profile } from "../../trace/model/profile.js";
import type { ReadOptions } from "../../trace/model/profile-reader.js";
import { FRAME_LABEL } from "../../base/slow-frames.js";
import { printable } from "../../base/text.js";
import { formatNumber } from "./format.js";
import { packComparison } from "./pack-comparison.js";
import { LabelTable, packBytes, packTime } from "./pack-measure.js";
import { SourceTable, type SourceTexts } from "./pack-sources.js";
import { categoryOf, MAX_CALLS, NOT_SHOWN, StackPacker } from "./pack-stacks.js";
import { healthOf, warningsOf } from "./pack-summary.js";
import type { PageData, PageFrame, PageHistory, Series } from "./page-data.js";

const DATA_START = '<script type="application/json" id="data">';
const TOO_MANY_CALLS =
  `the call tree has over ${formatNumber(MAX_CALLS)} places, so the lightest stacks end in ` +
  `${NOT_SHOWN.name} for the graph, search, callers and callees; functions and lines are exact`;

/** What to read a trace with, for its page to have a timeline. An event takes about 15 bytes of it. */
export const WITH_TIMELINE: ReadOptions = { history: true, maxHistory: 5_000_000 };

export interface PageOptions {
  /** The text of dist/analysis/viewer/template.html. */
  readonly template: string;
  readonly title: string;
  readonly sources: SourceTexts;
  /** Default time. */
  readonly opensOn?: "time" | "allocations" | "live";
  /** An earlier run to compare with. */
  readonly baseline?: { readonly title: string; readonly profile: Profile };
}

export function viewerPage(profile: Profile, options: PageOptions): string {
  // Without a "<", nothing in the data can end its element or open a comment.
  const json = toJson(pageData(profile, options)).replaceAll("<", "\\u003c");
  return options.template.replace(DATA_START, () => DATA_START + json);
}

function pageData(profile: Profile, options: PageOptions): PageData {
  const { allocations, live, history, labels, marks, counters, collections, sum } = profile;
  const { baseline } = options;
  const sources = new SourceTable(options.sources);
  const packer = new StackPacker(sources);
  const labelTable = new LabelTable();

  const measures: PageData["measures"] = { time: packTime(profile, packer, history && labelTable) };
  if (allocations !== null) {
    measures.allocations = packBytes(allocations, history?.allocations, packer, labelTable);
  }
  if (live !== null) {
    measures.live = packBytes(live, sum ? undefined : live.survivors, packer, labelTable);
  }
  if (baseline !== undefined) {
    measures.baseline = packTime(baseline.profile, packer, null);
  }
  const comparison = baseline && {
    baselineTitle: printable(baseline.title),
    by: packComparison(baseline.profile, profile, packer.frames),
  };
  const frames = packer.frames.items;
  return {
    title: printable(options.title),
    health: healthOf(profile),
    warnings: [
      ...warningsOf(profile),
      ...(baseline ? warningsOf(baseline.profile).map((text) => `the baseline: ${text}`) : []),
      ...(frames.includes(NOT_SHOWN) ? [TOO_MANY_CALLS] : []),
    ],
    frames: frames.map((frame) => ({ ...pageFrame(frame), ...sources.placeOf(frame) })),
    places: packer.places,
    labels: labelTable.labels,
    labelSets: labelTable.sets,
    measures,
    opensOn: options.opensOn ?? "time",
    isLiveExact: live?.isExact ?? true,
    history: history && packHistory(history, profile),
    comparison: comparison ?? null,
    // In a sum, one number is a frame of every session.
    summaries: {
      labels: labels.filter(({ key }) => !sum || key !== FRAME_LABEL),
      marks,
      counters,
      collections,
    },
    sources: sources.pack(),
  };
}

function pageFrame(frame: Frame): PageFrame {
  return {
    name: printable(frame.name),
    functionName: printable(frame.functionName),
    category: categoryOf(frame),
    chunk: frame.chunk === null ? null : printable(frame.chunk),
    definedLine: frame.definedLine,
  };
}

function packHistory({ marks, collections, counters }: History, profile: Profile): PageHistory {
  const toMicrosecond = (ms: number): number => Math.round(ms * 1000) / 1000;
  const seriesOf = (name: string, events: readonly { atMs: number }[]): Series => ({
    name,
    atMs: events.map(({ atMs }) => toMicrosecond(atMs)),
    values: [],
  });
  return {
    marks: [...groupBy(marks, ({ name }) => name)].map(([name, all]) => seriesOf(name, all)),
    collections: [...groupBy(collections, ({ kind }) => kind)].map(([kind, all]) => ({
      ...seriesOf(kind, all),
      values: all.map(({ heapBytes }) => heapBytes),
      counts: all.map(({ count }) => count),
      peaks: all.map(({ maxHeapBytes }) => maxHeapBytes),
    })),
    counters: counters.map((series) => ({ ...series, atMs: series.atMs.map(toMicrosecond) })),
    slowFrame: profile.slowFrame && String(profile.slowFrame.frameNumber),
  };
}
