/** Whether `bytes` hold `text` as UTF-16. Given an encoding, `includes` tries only even offsets. */
export function holdsText(bytes, text) {
  return Buffer.from(bytes).includes(Buffer.from(text, "utf16le"));
}
