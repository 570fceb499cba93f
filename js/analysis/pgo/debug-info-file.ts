// Reads what debug-info-json.ts writes, or the same from a trace, since a page makes no dump.

import { explained } from "../../base/node/errors.js";
import { readAtMost } from "../../base/node/whole-files.js";
import { isObject } from "../../runtimes/lua/pgo/format-functions.js";
import type { FunctionId } from "../../runtimes/lua/pgo/matching.js";
import { beginsAsTrace } from "../../trace/decode/block-reader.js";
import type { FlowBlock } from "../../trace/decode/flow-events.js";
import { CompilationLog, readProfile, TraceFormatError } from "../../trace/index.js";
import { DEBUG_INFO_FORMAT, DEBUG_INFO_VERSION } from "./debug-info-json.js";
import { type DebugInfo, debugInfoIn, type GeneratedCode, type InlineNode } from "./debug-info.js";

const MAX_MEBIBYTES = 256;

type Fields = Record<string, unknown>;

class UnusableDump extends Error {}

export function readDebugInfoFile(path: string): DebugInfo {
  try {
    const bytes = readAtMost(path, MAX_MEBIBYTES * 2 ** 20);
    if (bytes === undefined) {
      throw new UnusableDump(`debug info may be at most ${MAX_MEBIBYTES} MiB long`);
    }
    const isTrace = beginsAsTrace(bytes);
    return isTrace ? decodeTrace(bytes) : decodeDump(parseDump(new TextDecoder().decode(bytes)));
  } catch (error) {
    throw explained(error, `cannot read ${path}`, UnusableDump, TraceFormatError);
  }
}

function decodeTrace(bytes: Uint8Array): DebugInfo {
  const compilations = new CompilationLog({ keepsSites: true });
  readProfile(bytes, { compilations });
  return debugInfoIn(compilations);
}

function parseDump(json: string): Fields {
  let dump: unknown;
  try {
    dump = JSON.parse(json);
  } catch {
    throw new UnusableDump("it is not JSON, or was cut short");
  }
  if (!isObject(dump) || dump.format !== DEBUG_INFO_FORMAT) {
    throw new UnusableDump(`it was not written by "run --dump-precise-debug-info"`);
  }
  if (dump.version !== DEBUG_INFO_VERSION) {
    throw new UnusableDump(
      `debug info version ${whole(dump, "version")} is not supported ` +
        `(this release reads version ${DEBUG_INFO_VERSION})`,
    );
  }
  if (dump.flowGraphs === undefined) {
    throw new UnusableDump("it has no flow graphs");
  }
  return dump;
}

function decodeDump(dump: Fields): DebugInfo {
  return {
    codes: new Map(
      objects(dump, "functions").map((code) => [whole(code, "codeId"), decodeCode(code)]),
    ),
    instrumented: new Map(
      objects(dump, "watchedFunctions").map((each) => [whole(each, "functionId"), decodeId(each)]),
    ),
    graphs: new Map(
      objects(dump, "flowGraphs").map((graph) => [
        text(graph, "schema"),
        objects(graph, "blocks").map(decodeBlock),
      ]),
    ),
  };
}

function decodeCode(code: Fields): GeneratedCode {
  const nodes = new Map<number, InlineNode>();
  objects(code, "inlineTree").forEach((node, number) => {
    if (number === 0) {
      nodes.set(number, decodeId(node));
      return;
    }
    const parent = nodes.get(whole(node, "parent"));
    if (parent === undefined) {
      throw damaged("parent", "an earlier node");
    }
    const call = { parent, offset: whole(node, "callOffset"), line: whole(node, "callLine") };
    nodes.set(number, { ...decodeId(node), call });
  });
  const sites = objects(code, "sites").map((site) => ({
    node: whole(site, "node"),
    bytecodeOffset: whole(site, "bytecodeOffset"),
    line: whole(site, "line"),
  }));
  return { nodes, sites };
}

function decodeId(fields: Fields): FunctionId {
  return {
    name: text(fields, "name"),
    chunk: text(fields, "chunk"),
    definedLine: whole(fields, "definedLine"),
    ...(fields.definedColumn !== undefined && { definedColumn: whole(fields, "definedColumn") }),
    schema: text(fields, "schema"),
  };
}

function decodeBlock(block: Fields): FlowBlock {
  if (typeof block.onward !== "boolean") {
    throw damaged("onward", "true or false");
  }
  return {
    size: whole(block, "size"),
    jump: block.jump === null ? null : whole(block, "jump"),
    onward: block.onward,
    relativeLine: whole(block, "relativeLine"),
  };
}

function objects(fields: Fields, field: string): Fields[] {
  const value = fields[field];
  if (!Array.isArray(value) || !value.every(isObject)) {
    throw damaged(field, "a list of objects");
  }
  return value;
}

function whole(fields: Fields, field: string): number {
  const value = fields[field];
  if (typeof value !== "number" || !Number.isSafeInteger(value)) {
    throw damaged(field, "a whole number");
  }
  return value;
}

function text(fields: Fields, field: string): string {
  const value = fields[field];
  if (typeof value !== "string") {
    throw damaged(field, "a text");
  }
  return value;
}

function damaged(field: string, wanted: string): UnusableDump {
  return new UnusableDump(`the debug info is damaged: a "${field}" is not ${wanted}`);
}
