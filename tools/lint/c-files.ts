import { join } from "node:path";
import { projectRoot } from "../locations.js";
import { listFiles } from "../support/files.js";

export const C_FOLDERS = ["include", "src", "tests", "bench", "examples"];

/** The absolute paths of the project's own C and C++ sources and headers. */
export function listCFiles(): string[] {
  return C_FOLDERS.map((name) => join(projectRoot, name)).flatMap((folder) =>
    listFiles(folder)
      .filter((file) => /\.(c|h|cpp)$/.test(file))
      .map((file) => join(folder, file)),
  );
}
