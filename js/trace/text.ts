const CONTROL_CHARACTERS = /\p{Cc}/gu;

/** Spells a character below U+0100 as `\xNN`. */
export function hexEscape(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

/** Escapes C0, DEL and C1, so that a name can neither break a line nor steer a terminal. */
export function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, hexEscape);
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
