// Compares texts by lines and by words: classes, small objects and arrays.
import { diffLines, diffWords } from "../../../../node_modules/diff/libesm/index.js";
import { records } from "./records.js";

const [before, after] = [records(20), records(20)].map((items) => JSON.stringify(items, null, 1));
let changes = 0;
for (let round = 0; round < 4; round++) {
  changes += diffLines(before, after).length + diffWords(before, after).length;
}
console.log("diff", changes);
