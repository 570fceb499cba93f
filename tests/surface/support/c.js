// What include/ declares, as clang sees it.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { obtainEmscripten } from "../../../tools/emscripten.js";
import { projectRoot } from "../../support/locations.js";

const INCLUDE = join(projectRoot, "include");
const SHARED_HEADER = "base.h";
const isPublic = (name) => /^(sp|SP)_/.test(name ?? "");

const emscripten = await obtainEmscripten();

function compile(header, flags) {
  const args = ["-I", INCLUDE, ...flags, "-xc", join(INCLUDE, "samplepoint", header)];
  const options = { env: emscripten.env, encoding: "utf8", maxBuffer: Infinity };
  return execFileSync(join(emscripten.folder, "emcc"), args, options);
}

const childrenOf = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const constantIn = (node) => node.value ?? node.inner?.map(constantIn).find(Boolean);

function describeEnum(node) {
  let value = -1;
  return childrenOf(node, "EnumConstantDecl").map((constant) => {
    value = Number(constantIn(constant) ?? value + 1);
    return `enum ${node.name}: ${constant.name} = ${value}`;
  });
}

function describeDeclaration(node) {
  switch (node.kind) {
    case "EnumDecl":
      return describeEnum(node);
    case "RecordDecl":
      // With their places, since an initialiser may leave the names out.
      return childrenOf(node, "FieldDecl").map(
        ({ name, type }, place) =>
          `${node.tagUsed} ${node.name}[${place}] ${name}: ${type.qualType}`,
      );
    case "TypedefDecl":
      return [`typedef ${node.name}: ${node.type.qualType}`];
    default:
      return [`${node.name}: ${node.type.qualType}`];
  }
}

/** Only a constant's value is a promise; the body of any other macro may change. */
function describeMacros(definitions) {
  return [...definitions.matchAll(/^#define (SP_\w+(?:\(.*?\))?) (.*)$/gm)].map(([, name, body]) =>
    /^("|\d)/.test(body) ? `#define ${name} ${body}` : `#define ${name}`,
  );
}

function describeHeader(header, flags) {
  const tree = JSON.parse(
    compile(header, [...flags, "-fsyntax-only", "-Xclang", "-ast-dump=json"]),
  );
  return [
    ...tree.inner.filter(({ name }) => isPublic(name)).flatMap(describeDeclaration),
    ...describeMacros(compile(header, [...flags, "-E", "-dM"])),
  ];
}

export function describeC({ isPerf }) {
  const flags = isPerf ? ["-DSAMPLEPOINT_PERF"] : [];
  const headers = readdirSync(join(INCLUDE, "samplepoint")).filter((name) => name.endsWith(".h"));
  const shared = describeHeader(SHARED_HEADER, flags);

  return headers.flatMap((header) => {
    const own =
      header === SHARED_HEADER
        ? shared
        : describeHeader(header, flags).filter((line) => !shared.includes(line));
    return own.map((line) => `c ${header} ${line}`);
  });
}
