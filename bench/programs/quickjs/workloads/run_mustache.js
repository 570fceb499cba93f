// Fills in a template: lookups through contexts, escaping and string building.
import mustache from "../../../../node_modules/mustache/mustache.mjs";
import { records } from "./records.js";

const TEMPLATE = `<h1>{{title}}</h1>
{{#items}}
<li id="{{id}}">{{name}} costs {{price}}{{^ok}}, sold out{{/ok}} at {{place.x}}, {{place.y}}
  {{#tags}}{{> tag}}{{/tags}}
</li>
{{/items}}`;

const view = { title: "Prices & places", items: records(300) };
let characters = 0;
for (let round = 0; round < 20; round++) {
  characters += mustache.render(TEMPLATE, view, { tag: "<b>{{.}}</b>" }).length;
}
console.log("mustache", characters);
