// Adds what has become public to recorded.txt. It never takes a line out.
import { writeFileSync } from "node:fs";
import { describeSurface, readRecord, RECORD } from "./support/surface.js";

const recorded = new Set(readRecord());
const added = [...(await describeSurface())].filter((line) => !recorded.has(line));
writeFileSync(RECORD, `${[...recorded, ...added].sort().join("\n")}\n`);
console.log(`recorded ${added.length} additions`);
