// Makes the page. It needs nothing of Node, so that an app can show a trace that it has just taken.

import { toJson } from "../export/json-pieces.js";
import { Numbering } from "../export/numbering.js";
import { allocationStacks, timeStacks } from "../export/stacks.js";
import type { Frame, Profile } from "../../trace/model/profile.js";
import { printable } from "../../base/text.js";
import { formatNumber } from "./format.js";
import { categoryOf, MAX_CALLS, NOT_SHOWN, packMeasure } from "./pack-measure.js";
import { SourceTable, type SourceTexts } from "./pack-sources.js";
import { healthOf, tablesOf, warningsOf } from "./pack-summary.js";
import type { PageData, PageFrame } from "./page-data.js";

const DATA_START = '<script type="application/json" id="data">';
const TOO_MANY_CALLS =
  `the call tree has over ${formatNumber(MAX_CALLS)} places, so the lightest stacks end in ` +
  `${NOT_SHOWN.name} for the graph, search, callers and callees; functions and lines are exact`;

export interface PageOptions {
  /** The text of dist/analysis/viewer/template.html. */
  readonly template: string;
  readonly title: string;
  readonly sources: SourceTexts;
  /** Whether the page opens on allocations rather than time. */
  readonly allocations?: boolean;
}

export function viewerPage(profile: Profile, options: PageOptions): string {
  // Without a "<", nothing in the data can end its element or open a comment.
  const json = toJson(pageData(profile, options)).replaceAll("<", "\\u003c");
  return options.template.replace(DATA_START, () => DATA_START + json);
}

function pageData(profile: Profile, options: PageOptions): PageData {
  const frames = new Numbering<Frame>();
  const sources = new SourceTable(options.sources);
  const time = packMeasure(timeStacks(profile), "ms", frames, sources);
  const allocations =
    profile.allocations &&
    packMeasure(allocationStacks(profile.allocations), "bytes", frames, sources);
  const isCut = frames.items.includes(NOT_SHOWN);
  return {
    title: printable(options.title),
    health: healthOf(profile),
    warnings: [...warningsOf(profile), ...(isCut ? [TOO_MANY_CALLS] : [])],
    frames: frames.items.map((frame) => ({ ...pageFrame(frame), ...sources.placeOf(frame) })),
    time,
    allocations,
    opensOnAllocations: options.allocations ?? false,
    tables: tablesOf(profile),
    sources: sources.pack(),
  };
}

function pageFrame(frame: Frame): PageFrame {
  return {
    name: printable(frame.name),
    category: categoryOf(frame),
    chunk: frame.chunk === null ? null : printable(frame.chunk),
    definedLine: frame.definedLine,
  };
}
