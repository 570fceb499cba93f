// Writes and reads YAML, a character at a time.
import { dump, load } from "../../../../node_modules/js-yaml/dist/js-yaml.mjs";
import { records } from "./records.js";

const items = records(200);
let characters = 0;
for (let round = 0; round < 4; round++) {
  const text = dump(items);
  characters += text.length + load(text).length;
}
console.log("yaml", characters);
