// Pieces of work that each take a few milliseconds, and the same every time.
/* global add, shout */
import { parse, Parser } from "../../node_modules/acorn/dist/acorn.mjs";
import { dump, load } from "../../node_modules/js-yaml/dist/js-yaml.mjs";
import { marked as render } from "../../node_modules/marked/lib/marked.esm.js";
import templates from "../../node_modules/mustache/mustache.mjs";
import { records } from "../programs/quickjs/workloads/records.js";

const sources = Object.values(Parser.prototype)
  .filter((value) => typeof value === "function")
  .map((method) => `(${method});`);

export function acorn(step) {
  parse(sources[step % sources.length], { ecmaVersion: "latest", locations: true });
}

export function marked(step) {
  render.parse(`## Section ${step}

Some *emphasis*, some **strong text**, a [link](https://example.com/${step} "title") and \`code\`.

- First item, with ~~a deletion~~
  1. Nested, with ![an image](picture-${step}.png)

> A quotation, which mentions www.example.com in passing.

| Name | Count |
| ---- | ----: |
| rows | ${step} |
`);
}

const items = records(40);

export function yaml(step) {
  load(dump(items.slice(step, step + 3)));
}

export function mustache() {
  templates.render("{{#items}}<li>{{name}}: {{#tags}}{{.}} {{/tags}}{{place.x}}{{/items}}", {
    items,
  });
}

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

export function calls() {
  fibonacci(20);
}

function depthOf(n) {
  return n === 0 ? 0 : 1 + depthOf(n - 1);
}

export function deepRecursion() {
  for (let round = 0; round < 10; round++) {
    depthOf(1200);
  }
}

export function hostCalls() {
  for (let round = 0; round < 100; round++) {
    add(round, shout(`item ${round}`).length);
  }
}

export function price({ name, count }) {
  return { label: name.toUpperCase(), total: count * 3 };
}
