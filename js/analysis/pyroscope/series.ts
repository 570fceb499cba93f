// A profile as the series that Pyroscope stores, within the limits that its server has by default.

import { checkType } from "../../base/options.js";
import { quoted } from "../../base/text.js";
import type { Profile, Tag } from "../../trace/model/profile.js";
import {
  byteSamples,
  encodePprof,
  type PprofRow,
  type PprofSamples,
  type PprofSpan,
  startOf,
  timeSamples,
} from "../export/pprof-message.js";

/** For a series, with the tags of any one sample. */
const MAX_LABELS = 30;
const MAX_NAME_BYTES = 1024;
const MAX_VALUE_BYTES = 2048;
const MAX_ROWS = 16_000;
/** The server's limit on its rate lets no more than 2 MiB through at once, however long one waits. */
const MAX_PPROF_BYTES = 1024 * 1024;
/** A host with no calendar writes 1970. Without a date, Pyroscope takes the time of arrival. */
const EARLIEST_DATE = Date.UTC(1971, 0);

const TIME_LABELS = [{ key: "__name__", value: "wall" }];
/** Without `__delta__`, allocations are taken for running totals, and each is subtracted from the next. */
const BYTE_LABELS = [
  { key: "__name__", value: "memory" },
  { key: "__delta__", value: "false" },
];

export interface Series {
  readonly labels: readonly Tag[];
  readonly pprof: Uint8Array;
}

/** A name that every version of the server takes, and that is none of its own `__names__`. */
function legalName(key: string): string {
  return key.replace(/\W/gu, "_").replace(/^_+|^(?=\d)/, "_");
}

/** The labels that all of a service's series get. Throws if Pyroscope would refuse them. */
export function serviceLabels(service: unknown, labels: unknown = {}): Tag[] {
  checkType("service", service, "string");
  if (service === "") {
    throw new TypeError("service must not be empty");
  }
  if (Object.prototype.toString.call(labels) !== "[object Object]") {
    throw new TypeError('labels must be an object, as in { release: "1.2" }');
  }
  const given = Object.entries(labels as object).filter(([, value]) => value !== undefined);
  const mostGiven = MAX_LABELS - BYTE_LABELS.length - 1;
  if (given.length > mostGiven) {
    throw new RangeError(`Pyroscope takes up to ${mostGiven} labels, not ${given.length}`);
  }

  const values = new Map<string, string>();
  for (const [key, value] of [["service_name", service] as const, ...given]) {
    const name = legalName(key);
    checkType(`the label ${quoted(key)}`, value, "string", "number", "boolean");
    if (key === "" || key.startsWith("__") || name.length > MAX_NAME_BYTES) {
      throw new TypeError(`Pyroscope takes no label with the name ${quoted(key)}`);
    }
    if (values.has(name)) {
      throw new TypeError(`two labels would have the name ${name} in Pyroscope`);
    }
    if (new TextEncoder().encode(String(value)).length > MAX_VALUE_BYTES) {
      throw new RangeError(`the label ${quoted(key)} is over Pyroscope's ${MAX_VALUE_BYTES} bytes`);
    }
    values.set(name, String(value));
  }
  return [...values].map(([key, value]) => ({ key, value })).filter(({ value }) => value !== "");
}

/** Time, allocated bytes and live bytes, as far as the profile has any. */
export function* seriesOf(profile: Profile, given: readonly Tag[]): Generator<Series> {
  const { allocations, live } = profile;
  const kinds = [
    { own: TIME_LABELS, samples: timeSamples(profile) },
    { own: BYTE_LABELS, samples: allocations && byteSamples(allocations, "alloc") },
    { own: BYTE_LABELS, samples: live && byteSamples(live, "inuse") },
  ];
  const { startedAt, durationMs } = spanOf(profile);
  for (const { own, samples } of kinds) {
    if (samples === null) {
      continue;
    }
    const labels = [...own, ...given];
    let parts = 0;
    // Of one series' profiles at the same millisecond, a query takes all but one for replicas.
    const encode = (rows: readonly PprofRow[]): Uint8Array =>
      encodePprof({ ...samples, rows }, { startedAt: startedAt && startedAt + parts, durationMs });
    for (const pprof of inParts(rowsWithLegalTags(samples, labels), encode)) {
      parts++;
      yield { labels, pprof };
    }
  }
}

function spanOf(profile: Profile): PprofSpan {
  const { startedAt, spanMs, filter, marks } = profile;
  const start = startOf(profile) ?? 0;
  const toMarkMs = marks.find(({ name }) => name === filter?.to)?.lastMs ?? Infinity;
  const end = (startedAt ?? 0) + Math.min(spanMs, toMarkMs, filter?.toMs ?? Infinity);
  return { startedAt: start < EARLIEST_DATE ? null : start, durationMs: Math.max(end - start, 0) };
}

/** Of two with one name, a label of the series wins, and then the earlier tag. */
function rowsWithLegalTags({ rows }: PprofSamples, labels: readonly Tag[]): PprofRow[] {
  return rows.map((row) => {
    const names = new Set(labels.map(({ key }) => key));
    const tags = row.tags
      .map(({ key, value }) => ({ key: legalName(key), value }))
      .filter(({ key }) => names.size < MAX_LABELS && !names.has(key) && names.add(key));
    return { ...row, tags };
  });
}

/** Halves the rows until each part is small enough. */
function* inParts(
  rows: readonly PprofRow[],
  encode: (rows: readonly PprofRow[]) => Uint8Array,
): Generator<Uint8Array> {
  if (rows.length === 0) {
    return;
  }
  const whole = rows.length <= MAX_ROWS ? encode(rows) : undefined;
  if (whole !== undefined && (whole.length <= MAX_PPROF_BYTES || rows.length === 1)) {
    yield whole;
  } else {
    const half = Math.ceil(rows.length / 2);
    yield* inParts(rows.slice(0, half), encode);
    yield* inParts(rows.slice(half), encode);
  }
}
