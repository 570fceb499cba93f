import type { Unit } from "./page-data.js";

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

function threeDigits(value: number): number {
  return Number(value.toPrecision(3));
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

export function formatMs(ms: number): string {
  if (ms >= 10_000) {
    return `${(ms / 1000).toFixed(1)} s`;
  }
  if (ms > 0 && ms < 0.1) {
    return `${threeDigits(ms * 1000)} µs`;
  }
  return `${ms.toFixed(ms >= 100 ? 0 : 1)} ms`;
}

export function formatBytes(bytes: number): string {
  const wanted = Math.floor(Math.log10(Math.max(bytes, 1)) / 3);
  const power = Math.min(wanted, BYTE_UNITS.length - 1);
  return `${threeDigits(bytes / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

export function formatAmount(amount: number, unit: Unit): string {
  return unit === "ms" ? formatMs(amount) : formatBytes(amount);
}

export function formatShare(part: number, whole: number): string {
  return `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;
}
