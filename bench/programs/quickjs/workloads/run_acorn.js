// Parses real code: the source text of acorn's own methods, and of marked's classes.
import { parse, Parser } from "../../../../node_modules/acorn/dist/acorn.mjs";
import * as marked from "../../../../node_modules/marked/lib/marked.esm.js";

const methods = Object.values(Parser.prototype).filter((value) => typeof value === "function");
const classes = [marked.Lexer, marked.Parser, marked.Renderer, marked.Tokenizer];
// Apart, since at each function acorn runs a pattern over all the rest of its input.
const sources = [...methods, ...classes].map((code) => `(${code});`);

let tokens = 0;
for (let round = 0; round < 2; round++) {
  for (const source of sources) {
    parse(source, { ecmaVersion: "latest", locations: true, onToken: () => tokens++ });
  }
}
console.log("acorn", tokens);
