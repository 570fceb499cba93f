const CONTROL_CHARACTERS = /\p{Cc}/gu;

/** Spells a character below U+0100 as `\xNN`. */
export function hexEscape(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

/** Escapes C0, DEL and C1, so that a name can neither break a line nor steer a terminal. */
export function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, hexEscape);
}
