/** JSON.stringify escapes only C0, but terminals act on these control characters too. */
const DEL_AND_C1 = /[\u007f-\u009f]/g;

/** The same JSON, safe to show in a terminal. */
export function printableJson(json: string): string {
  return json.replace(DEL_AND_C1, unicodeEscape);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
