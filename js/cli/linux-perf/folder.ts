import fs from "node:fs";
import { join, resolve } from "node:path";
import { OutputFile } from "../shared/output-file.js";
import { cannotWrite, PERF_DATA } from "../shared/output-rules.js";
import { piecesOfFile } from "../../base/node/whole-files.js";

const WRITABLE_BY_OTHERS = 0o022;
const SESSION_FOLDER = /^recording-(\d+)-\w+$/;

function isOtherLiveProcess(pid: number): boolean {
  return pid !== process.pid && fs.existsSync(`/proc/${pid}`);
}

/**
 * A session's own folder in FILE.jit, where perf puts an ELF file for each generated function.
 * FILE names those by their paths, and is replaced only once its successor is whole.
 */
export class PerfFolder {
  readonly path: string;
  /** For what is needed only until FILE is made. */
  readonly scratch: string;
  readonly #output: string;
  readonly #parent: string;
  #isPublished = false;

  constructor(output: string) {
    this.#output = output;
    this.#parent = `${resolve(output)}.jit`;
    try {
      this.#claimParent();
      // In a container, every run may have the same process id.
      this.path = fs.mkdtempSync(join(this.#parent, `recording-${process.pid}-`));
      this.scratch = join(this.path, "scratch");
      fs.mkdirSync(this.scratch);
    } catch (error) {
      throw cannotWrite(output, error);
    }
  }

  /** Makes FILE a copy of `file`, since a link may lead to another file system. */
  publish(file: string): void {
    new OutputFile(this.#output, PERF_DATA).finishWith(piecesOfFile(file));
    this.#isPublished = true;
  }

  /** Leaves the functions of FILE, whether that is this run's or an earlier one's. */
  tidy(): void {
    const unwanted = this.#isPublished
      ? [this.scratch, join(this.path, `jit-${process.pid}.dump`), ...this.#endedFolders()]
      : [this.path];
    unwanted.forEach((path) => fs.rmSync(path, { recursive: true, force: true }));
    if (fs.readdirSync(this.#parent).length === 0) {
      fs.rmdirSync(this.#parent);
    }
  }

  /** That of the earlier FILE, and those of runs that were killed. */
  #endedFolders(): string[] {
    return fs.readdirSync(this.#parent).flatMap((name) => {
      const pid = SESSION_FOLDER.exec(name)?.[1];
      const path = join(this.#parent, name);
      return pid === undefined || path === this.path || isOtherLiveProcess(Number(pid)) ? [] : path;
    });
  }

  /** perf follows links in it, so in a shared place it must not be one that a stranger prepared. */
  #claimParent(): void {
    const found = fs.lstatSync(this.#parent, { throwIfNoEntry: false });
    if (found === undefined) {
      fs.mkdirSync(this.#parent, { mode: 0o700 });
    } else if (
      !found.isDirectory() ||
      found.uid !== process.geteuid?.() ||
      (found.mode & WRITABLE_BY_OTHERS) !== 0
    ) {
      throw new Error(`${this.#parent} is not a folder of yours alone. Remove it, or change -o`);
    }
  }
}
