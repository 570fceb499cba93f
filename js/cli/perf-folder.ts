import fs from "node:fs";
import { join, resolve } from "node:path";
import { CliError, describeSystemError } from "./errors.js";

const WRITABLE_BY_OTHERS = 0o022;
const FUNCTION_FILE = /^jitted-(\d+)-\d+\.so$/;

/**
 * FILE.jit, where perf puts an ELF file for each generated function. FILE names those by their
 * paths, and is replaced only once its successor is whole.
 */
export class PerfFolder {
  readonly path: string;
  /** For what is needed only until FILE is made. */
  readonly scratch: string;
  readonly #output: string;
  #isPublished = false;

  constructor(output: string) {
    this.#output = output;
    this.path = `${resolve(output)}.jit`;
    try {
      if (fs.statSync(output, { throwIfNoEntry: false })?.isFile() === false) {
        throw new Error("it is not a regular file");
      }
      this.#claim();
      this.scratch = fs.mkdtempSync(join(this.path, "recording-"));
    } catch (error) {
      throw this.#cannotWrite(error);
    }
  }

  /** Moves `file` to FILE. */
  publish(file: string): void {
    try {
      fs.renameSync(file, this.#output);
    } catch (error) {
      throw this.#cannotWrite(error);
    }
    this.#isPublished = true;
  }

  /** Leaves the functions of FILE, whether that is this run's or an earlier one's. */
  tidy(): void {
    fs.rmSync(this.scratch, { recursive: true, force: true });
    fs.rmSync(join(this.path, `jit-${process.pid}.dump`), { force: true });
    for (const name of fs.readdirSync(this.path)) {
      const pid = FUNCTION_FILE.exec(name)?.[1];
      if (pid !== undefined && (Number(pid) === process.pid) !== this.#isPublished) {
        fs.rmSync(join(this.path, name), { force: true });
      }
    }
    if (fs.readdirSync(this.path).length === 0) {
      fs.rmdirSync(this.path);
    }
  }

  /** perf follows links in it, so in a shared place it must not be one that a stranger prepared. */
  #claim(): void {
    const found = fs.lstatSync(this.path, { throwIfNoEntry: false });
    if (found === undefined) {
      fs.mkdirSync(this.path, { mode: 0o700 });
    } else if (
      !found.isDirectory() ||
      found.uid !== process.geteuid?.() ||
      (found.mode & WRITABLE_BY_OTHERS) !== 0
    ) {
      throw new Error(`${this.path} is not a folder of yours alone. Remove it, or change -o`);
    }
  }

  #cannotWrite(error: unknown): CliError {
    return new CliError(`cannot write ${this.#output}: ${describeSystemError(error)}`);
  }
}
