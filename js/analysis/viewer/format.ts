import { printable } from "../../base/text.js";
import type { Unit } from "./page-data.js";

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];
/** Less than this is what summing doubles leaves. */
const ROUNDING = 1e-9;

function threeDigits(value: number): number {
  return Number(value.toPrecision(3));
}

/** As `toFixed`, but what is small does not read as nothing. */
export function toDecimals(value: number, decimals: number): string {
  if (Math.abs(value) < ROUNDING) {
    return (0).toFixed(decimals);
  }
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? String(Number(value.toPrecision(1))) : text;
}

/** For a quantity of any size: six digits, or all of those before the point. */
export function significant(value: number): number {
  return Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6));
}

export function formatNumber(value: number): string {
  const rounded = significant(value);
  return Math.abs(rounded) < 1
    ? String(rounded)
    : rounded.toLocaleString("en", { maximumFractionDigits: 5 });
}

export function formatMs(ms: number): string {
  if (ms >= 10_000) {
    return `${(ms / 1000).toFixed(1)} s`;
  }
  if (ms > 0 && ms < 0.1) {
    return `${threeDigits(ms * 1000)} µs`;
  }
  if (ms > 0 && ms < 1) {
    return `${threeDigits(ms)} ms`;
  }
  return `${ms.toFixed(ms >= 100 ? 0 : 1)} ms`;
}

/** A moment keeps its milliseconds however late it is, or the ends of a range would read alike. */
export function formatMoment(ms: number): string {
  return Math.abs(ms) < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(3)} s`;
}

/** How numbers are spelt: short in the page, and with their points in line in a terminal's tables. */
export interface Notation {
  /** Of kilobytes or more. */
  readonly scaled: (value: number) => string;
  readonly whole: (value: number) => string;
  readonly any: (value: number) => string;
}

const IN_PAGE: Notation = {
  scaled: (value) => String(threeDigits(value)),
  whole: (value) => formatNumber(Math.round(value)),
  any: formatNumber,
};

export const IN_TERMINAL: Notation = {
  scaled: (value) => value.toFixed(1),
  whole: (value) => toDecimals(value, 0),
  any: (value) => String(significant(value)),
};

/** In powers of 1,000. */
export function formatBytes(bytes: number, notation = IN_PAGE): string {
  const power = BYTE_UNITS.findLastIndex((_, index) => bytes >= 1000 ** index);
  return power > 0
    ? `${notation.scaled(bytes / 1000 ** power)} ${BYTE_UNITS[power]}`
    : `${notation.whole(bytes)} B`;
}

/** A value of a counter. The app's own have no unit. */
export function formatQuantity(value: number, unit?: string, notation = IN_PAGE): string {
  switch (unit) {
    case undefined:
      return notation.any(value);
    case "B":
      return formatBytes(value, notation);
    case "B/s":
      return `${formatBytes(value, notation)}/s`;
    case "%":
      return `${toDecimals(value, 1)}%`;
    case "count":
      return notation.whole(value);
    default:
      return `${notation.any(value)} ${printable(unit)}`;
  }
}

export function formatAmount(amount: number, unit: Unit): string {
  return unit === "ms" ? formatMs(amount) : formatBytes(amount);
}

export function formatShare(part: number, whole: number): string {
  return `${toDecimals(whole > 0 ? (100 * part) / whole : 0, 1)}%`;
}

export function formatChange({ beforeMs, afterMs }: { beforeMs: number; afterMs: number }): string {
  if (beforeMs === 0 || afterMs === 0) {
    return beforeMs === 0 ? "new" : "gone";
  }
  const text = formatShare(afterMs - beforeMs, beforeMs);
  return text.startsWith("-") ? text : `+${text}`;
}
