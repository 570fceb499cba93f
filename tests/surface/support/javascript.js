// What the npm package exports, from its type declarations. Types are taken apart into one line
// for each member, parameter and alternative, so that adding one changes no other line.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { projectRoot } from "../../support/locations.js";

const DIST = join(projectRoot, "dist");

/** Pairs of an entry's name and its declaration file. */
function entriesOf(name, conditions) {
  if (typeof conditions === "string") {
    return [];
  }
  const own = [name, join(projectRoot, conditions.types)];
  return conditions.node ? [own, ...entriesOf(`${name}[node]`, conditions.node)] : [own];
}

const isOurs = (symbol) =>
  symbol?.declarations?.some((node) => node.getSourceFile().fileName.startsWith(DIST)) ?? false;

const isOptional = (symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0;

class TypeDescriber {
  lines = [];
  #checker;
  /** Types of ours that have a name are described once, under it. */
  #described = new Set();

  constructor(checker) {
    this.#checker = checker;
  }

  describeExport(entry, exported) {
    const checker = this.#checker;
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Value) {
      this.lines.push(`${entry} exports ${exported.name}`);
      this.#takeApart(exported.name, checker.getTypeOfSymbol(symbol));
    }
    if (symbol.flags & ts.SymbolFlags.Type) {
      this.lines.push(`${entry} exports type ${exported.name}`);
      this.#describeOnce(symbol.name, checker.getDeclaredTypeOfSymbol(symbol));
    }
  }

  #describeOnce(name, type) {
    if (!this.#described.has(type)) {
      this.#described.add(type);
      this.#takeApart(name, type);
    }
  }

  #describe(path, type) {
    const symbol = type.aliasSymbol ?? type.symbol;
    const nameFlags = ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface | ts.SymbolFlags.Class;
    if (isOurs(symbol) && symbol.flags & nameFlags) {
      this.lines.push(`${path}: ${symbol.name}`);
      this.#describeOnce(symbol.name, this.#checker.getDeclaredTypeOfSymbol(symbol));
    } else {
      this.#takeApart(path, type);
    }
  }

  #takeApart(path, type) {
    const checker = this.#checker;
    const isGeneric = type.objectFlags & ts.ObjectFlags.Reference && type.symbol !== undefined;
    const typeArguments = isGeneric ? checker.getTypeArguments(type) : [];

    if (type.isUnionOrIntersection()) {
      type.types.forEach((part) => this.#describe(path, part));
    } else if (type.flags & ts.TypeFlags.Object && isOurs(type.symbol)) {
      this.#describeObject(path, type);
    } else if (typeArguments.length > 0) {
      const container = `${path}: ${type.symbol.name}`;
      this.lines.push(container);
      typeArguments
        .slice(0, type.target.localTypeParameters?.length)
        .forEach((argument, place) => this.#describe(`${container}<${place}>`, argument));
    } else {
      this.lines.push(`${path}: ${checker.typeToString(type)}`);
    }
  }

  #describeObject(path, type) {
    const checker = this.#checker;
    for (const member of type.getProperties().filter(isOurs)) {
      if (!member.name.startsWith("#")) {
        const memberPath = `${path}.${member.name.replace(/@\d+$/, "")}`;
        this.#describe(
          isOptional(member) ? `${memberPath}?` : memberPath,
          checker.getTypeOfSymbol(member),
        );
      }
    }
    for (const { type: value } of checker.getIndexInfosOfType(type)) {
      this.#describe(`${path}[]`, value);
    }
    type.getCallSignatures().forEach((signature) => this.#describeCall(path, signature));
    type
      .getConstructSignatures()
      .forEach((signature) => this.#describeCall(`new ${path}`, signature));
  }

  #describeCall(path, signature) {
    this.lines.push(`${path}() needs ${signature.minArgumentCount}`);
    signature.parameters.forEach((parameter, place) =>
      this.#describe(`${path}(${place})`, this.#checker.getTypeOfSymbol(parameter)),
    );
    this.#describe(`${path}()`, signature.getReturnType());
  }
}

export function describeJavaScript() {
  const { name, exports, bin } = JSON.parse(readFileSync(join(projectRoot, "package.json")));
  const entries = Object.entries(exports).flatMap(([path, conditions]) =>
    entriesOf(name + path.slice(1), conditions),
  );
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] },
  );
  const checker = program.getTypeChecker();
  const describer = new TypeDescriber(checker);

  for (const [entry, file] of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    checker.getExportsOfModule(module).forEach((symbol) => describer.describeExport(entry, symbol));
  }
  const commands = Object.keys(bin).map((command) => `bin ${command}`);
  return [...commands, ...describer.lines].map((line) => `js ${line}`);
}
