import { getOrInsert } from "../../base/maps.js";
import type { Frame, Location } from "../../trace/model/profile.js";
import { printable } from "../../base/text.js";
import type { PageFrame, PageSource } from "./page-data.js";

const MAX_LINE_LENGTH = 500;
const EXCERPT_LENGTH = 200;

/** A Map by chunk will do for an app that knows what it ran. */
export interface SourceTexts {
  /** Null if the file has changed since it ran, and undefined if there is none. */
  get(chunk: string, sourceHash: string | null): string | null | undefined;
}

interface Version {
  readonly index: number;
  readonly status: PageSource["status"];
  readonly lines: readonly string[] | undefined;
}

/** Numbers the texts of chunks as functions refer to them, so that no other gets into the page. */
export class SourceTable {
  readonly #texts: SourceTexts;
  readonly #versions = new Map<string, Version>();

  constructor(texts: SourceTexts) {
    this.#texts = texts;
  }

  /** `location` is in a script function. */
  indexOf({ frame, sourceHash }: Location): number {
    return this.#versionOf(frame.chunk ?? "", sourceHash).index;
  }

  placeOf(frame: Frame): Pick<PageFrame, "source" | "excerpt"> {
    if (frame.chunk === null) {
      return {};
    }
    const { index, lines } = this.#versionOf(frame.chunk, frame.sourceHash);
    const line = lines?.[frame.definedLine - 1] ?? "";
    if (line.length <= MAX_LINE_LENGTH || frame.definedColumn <= 1) {
      return { source: index };
    }
    const excerpt = `…${shown(line.slice(frame.definedColumn - 1), EXCERPT_LENGTH)}`;
    return { source: index, excerpt };
  }

  pack(): PageSource[] {
    return [...this.#versions.values()].map(({ status, lines }) => ({
      status,
      lines: lines?.map((line) => shown(line, MAX_LINE_LENGTH)),
    }));
  }

  #versionOf(chunk: string, sourceHash: string | null): Version {
    return getOrInsert(this.#versions, `${sourceHash} ${chunk}`, () => {
      const text = this.#texts.get(chunk, sourceHash);
      const lines = text?.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/);
      return { index: this.#versions.size, status: statusOf(text, sourceHash), lines };
    });
  }
}

function statusOf(text: string | null | undefined, hash: string | null): PageSource["status"] {
  if (typeof text === "string") {
    return hash === null ? "unchecked" : "checked";
  }
  return text === null ? "changed" : "absent";
}

function shown(line: string, maxLength: number): string {
  const cut = line.length > maxLength ? `${line.slice(0, maxLength)}…` : line;
  return cut.split("\t").map(printable).join("\t");
}
