/** C0, DEL and C1, the line and paragraph separators, and what reorders the text around it. */
const CONTROL_CHARACTERS = /[\p{Cc}\u2028\u2029\p{Bidi_Control}]/gu;

/** Spells a character below U+0100 as `\xNN`. */
export function hexEscape(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Escapes control characters, so that a name can neither break a line nor steer a terminal. */
export function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) =>
    character < "\u0100" ? hexEscape(character) : unicodeEscape(character),
  );
}

/** The same JSON, safe to show in a terminal. JSON.stringify has already escaped C0 in its texts. */
export function printableJson(json: string): string {
  return json.replace(CONTROL_CHARACTERS, (character) =>
    character < " " ? character : unicodeEscape(character),
  );
}

const MOST_LISTED = 8;

export function quoted(text: string): string {
  return `"${printable(text)}"`;
}

/** The first few of some texts, for a message. */
export function listSome(texts: readonly string[]): string {
  const listed = texts.slice(0, MOST_LISTED).map(printable).join(", ");
  return texts.length > MOST_LISTED ? `${listed} and more` : listed;
}

/** As in "a, b or c". */
export function listAll(texts: readonly string[], conjunction: "and" | "or"): string {
  return [texts.slice(0, -1).join(", "), ...texts.slice(-1)]
    .filter(Boolean)
    .join(` ${conjunction} `);
}
