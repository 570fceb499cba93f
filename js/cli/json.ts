/** JSON.stringify escapes only C0, but terminals act on these control characters too. */
const DEL_AND_C1 = /[\u007f-\u009f]/g;

/** The same JSON, safe to show in a terminal. */
export function printableJson(json: string): string {
  return json.replace(DEL_AND_C1, unicodeEscape);
}

/** A command's whole output. */
export function formatJson(value: unknown): string {
  return `${printableJson(JSON.stringify(value, roundTimes, 2))}\n`;
}

/** Whole nanoseconds: exact for our traces, and free of the noise that summing doubles leaves. */
function roundTimes(key: string, value: unknown): unknown {
  const isTime = key === "ms" || key.endsWith("Ms");
  return isTime && typeof value === "number" ? Number(value.toFixed(6)) : value;
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
