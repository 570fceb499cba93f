// Compresses and expands: integers, typed arrays and long loops.
import { deflate, inflate } from "../../../../node_modules/pako/dist/pako.mjs";
import { records } from "./records.js";

const text = JSON.stringify(records(1000));
const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
let size = 0;
for (let round = 0; round < 2; round++) {
  const packed = deflate(bytes);
  size += packed.length + inflate(packed).length;
}
console.log("pako", size);
