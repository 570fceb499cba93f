/* global FS, HEAPU8, SYSCALLS, fs:writable */

// A file's name is bytes, of which Emscripten would lose those that are not UTF-8. In such a name
// each byte becomes a character that ends in it, and that no text has: a lone surrogate.
{
  const ESCAPE = 0xdc00;
  const LONGEST_PART = 255;
  const ENAMETOOLONG = 37;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

  const nameOf = (bytes) => {
    try {
      return decoder.decode(bytes);
    } catch {
      const escape = (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte);
      return Array.from(bytes, escape).join("");
    }
  };

  SYSCALLS.getStr = (pointer) => {
    const name = nameOf(HEAPU8.subarray(pointer, HEAPU8.indexOf(0, pointer)));
    // Emscripten would cut it short, and so make one file of two.
    if (name.split("/").some((part) => part.length > LONGEST_PART)) {
      throw new FS.ErrnoError(ENAMETOOLONG);
    }
    return name;
  };

  // Only a command works on real files.
  if (typeof fs !== "undefined") {
    const isEscaped = (value) => typeof value === "string" && !value.isWellFormed();
    const unescape = (value) => (isEscaped(value) ? Buffer.from(value, "latin1") : value);
    const real = fs;
    fs = { ...real };
    for (const call of ["lstatSync", "openSync", "renameSync", "rmdirSync", "unlinkSync"]) {
      fs[call] = (...args) => real[call](...args.map(unescape));
    }
    // Node has lost such bytes from the current folder's name, so names stay relative.
    FS.cwd = () => ".";
  }
}
