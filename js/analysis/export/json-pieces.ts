import { printableJson } from "../../base/text.js";

const PIECE_LENGTH = 64 * 1024;

export function toJson(value: unknown): string {
  return printableJson(JSON.stringify(value));
}

/** In pieces, since a long trace spells out to more than one string can hold. */
export function* jsonArray<Item>(
  items: Iterable<Item>,
  valueOf: (item: Item) => unknown,
): Generator<string, void> {
  let piece = "[";
  let separator = "";
  for (const item of items) {
    piece += separator + toJson(valueOf(item));
    separator = ",";
    if (piece.length >= PIECE_LENGTH) {
      yield piece;
      piece = "";
    }
  }
  yield `${piece}]`;
}
