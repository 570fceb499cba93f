import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { removeAfterDeath } from "../../record/diagnostics/node/janitor.js";
import { sleep } from "../../runtimes/shared/blocking-files.js";
import { isSystemError } from "../../base/node/errors.js";
import { cannotWrite, checkOutput, type OtherFiles, type OutputKind } from "./output-rules.js";
import { piecesOfFile } from "../../base/node/whole-files.js";

const DEFAULT_MODE = 0o666;
const OWNER_ONLY = 0o600;
const RETRY_AFTER_MS = 1;

/** The new text of a regular file, under a hidden name until it takes the older file's place. */
class Replacement {
  readonly descriptor: number;
  readonly realPath: string;
  readonly #draft: string;
  /** Where the older file waits while the draft is in its place on trial. */
  readonly #aside: string;
  readonly #dismissJanitor: () => void;

  constructor(realPath: string, older: fs.Stats | undefined, mode: number) {
    const isBeside = isWritable(dirname(realPath));
    const stem = join(isBeside ? dirname(realPath) : tmpdir(), `.samplepoint-${randomUUID()}`);
    this.realPath = realPath;
    this.#draft = `${stem}.new`;
    this.#aside = `${stem}.old`;
    this.descriptor = fs.openSync(this.#draft, "wx", older ? OWNER_ONLY : mode);
    if (older && isBeside) {
      inheritAccess(this.descriptor, older);
    }
    this.#dismissJanitor = removeAfterDeath(this.#draft, this.#aside);
  }

  get currentPath(): string {
    return fs.existsSync(this.#draft) ? this.#draft : this.realPath;
  }

  /** Ctrl-C can cut this short anywhere, so the files themselves say how far it got. */
  placeOnTrial(): void {
    try {
      if (fs.existsSync(this.#draft)) {
        if (fs.existsSync(this.realPath)) {
          fs.renameSync(this.realPath, this.#aside);
        }
        fs.renameSync(this.#draft, this.realPath);
      }
    } catch {
      // The older file cannot be moved, so it stays until `place`.
    }
  }

  place(): void {
    if (!fs.existsSync(this.#draft)) {
      return;
    }
    try {
      fs.renameSync(this.#draft, this.realPath);
    } catch {
      // A file that is mounted by itself, or is in another's folder, can only be written over.
      writeOver(this.realPath, this.#draft);
    }
  }

  restoreOlder(): void {
    if (fs.existsSync(this.#aside)) {
      fs.renameSync(this.#aside, this.realPath);
    }
  }

  tidy(): void {
    [this.#draft, this.#aside].forEach((path) => fs.rmSync(path, { force: true }));
    this.#dismissJanitor();
  }
}

function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Not copyFile, which empties the file and only then finds that it may not set its mode. */
function writeOver(path: string, source: string): void {
  const file = fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_TRUNC);
  try {
    for (const piece of piecesOfFile(source)) {
      fs.writeFileSync(file, piece);
    }
  } finally {
    fs.closeSync(file);
  }
}

function inheritAccess(descriptor: number, { mode, uid, gid }: fs.Stats): void {
  try {
    fs.fchmodSync(descriptor, mode);
    fs.fchownSync(descriptor, process.geteuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Some file systems have neither, and the group may not be ours to give.
  }
}

/**
 * A file that a command writes. An older file of its name is lost only by `keep`. A device, a FIFO
 * or a descriptor is simply written to. All is synchronous, as nothing else runs beside a script.
 * Every failure is a UserError.
 */
export class OutputFile {
  /** As the user gave it. */
  readonly path: string;
  readonly hasOlder: boolean;
  readonly #replacement: Replacement | undefined;
  readonly #descriptor: number;
  #mustClose: boolean;
  #size = 0;

  constructor(path: string, kind: OutputKind, others?: OtherFiles) {
    const destination = checkOutput(path, kind, others);
    this.path = path;
    this.hasOlder = destination.type === "file" && (destination.older?.size ?? 0) > 0;
    this.#mustClose = destination.type !== "descriptor";
    try {
      if (destination.type === "file") {
        const { realPath, older } = destination;
        this.#replacement = new Replacement(realPath, older, kind.mode ?? DEFAULT_MODE);
        this.#descriptor = this.#replacement.descriptor;
      } else {
        this.#descriptor =
          destination.type === "stream" ? fs.openSync(path, "w") : destination.descriptor;
      }
    } catch (error) {
      throw cannotWrite(path, error);
    }
  }

  /** The real path of what has been written so far. Undefined unless that is a regular file. */
  get currentPath(): string | undefined {
    return this.#replacement?.currentPath;
  }

  /** With an offset, it is harmless to repeat a write that Ctrl-C or a full disk cut. */
  write(piece: string | Uint8Array, offset = this.#size): void {
    const bytes = typeof piece === "string" ? Buffer.from(piece) : piece;
    while (this.#size < offset + bytes.length) {
      const rest = bytes.subarray(this.#size - offset);
      const position = this.#replacement === undefined ? null : this.#size;
      try {
        this.#size += fs.writeSync(this.#descriptor, rest, 0, rest.length, position);
      } catch (error) {
        const code = isSystemError(error) ? error.code : undefined;
        if (code === "EPIPE") {
          this.#size += rest.length; // a reader such as `head` has seen all it wants
        } else if (code === "EAGAIN" || code === "EINTR") {
          sleep(RETRY_AFTER_MS);
        } else {
          throw cannotWrite(this.path, error);
        }
      }
    }
  }

  /** Gives the file its name while it still grows, so that it is there if we are killed. */
  showUnfinished(): void {
    this.#replacement?.placeOnTrial();
  }

  keep(): void {
    try {
      this.#close();
      this.#replacement?.place();
    } catch (error) {
      this.discard();
      throw cannotWrite(this.path, error);
    }
    this.#replacement?.tidy();
  }

  /** Leaves the older file, even after `showUnfinished`. If there was none, what was shown stays. */
  discard(): void {
    try {
      this.#replacement?.restoreOlder();
      this.#replacement?.tidy();
      this.#close();
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }

  /** Writes the rest and keeps the file, or else discards it. */
  finishWith(pieces: Iterable<string | Uint8Array>): void {
    try {
      for (const piece of pieces) {
        this.write(piece);
      }
    } catch (error) {
      this.discard();
      throw error;
    }
    this.keep();
  }

  #close(): void {
    if (this.#mustClose) {
      this.#mustClose = false;
      fs.closeSync(this.#descriptor);
    }
  }
}
