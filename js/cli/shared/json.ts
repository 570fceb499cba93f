import { printableJson } from "../../base/text.js";

/** A command's whole output. */
export function formatJson(value: unknown): string {
  return `${printableJson(JSON.stringify(value, roundTimes, 2))}\n`;
}

/** Whole nanoseconds: exact for our traces, and free of the noise that summing doubles leaves. */
function roundTimes(key: string, value: unknown): unknown {
  const isTime = key === "ms" || key.endsWith("Ms");
  return isTime && typeof value === "number" ? Number(value.toFixed(6)) : value;
}
