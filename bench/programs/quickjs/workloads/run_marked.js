// Renders Markdown, which is mostly regular expressions and string building.
import { marked } from "../../../../node_modules/marked/lib/marked.esm.js";

function section(number) {
  return `## Section ${number}

Some *emphasis*, some **strong text**, a [link](https://example.com/${number} "title") and \`code\`.
The paragraph runs on over a second line, with an <abbr>inline tag</abbr> & an entity.

- First item, with ~~a deletion~~
- Second item
  1. Nested, with ![an image](picture-${number}.png)
  2. Nested again

> A quotation, which mentions www.example.com in passing.

| Name | Count |
| ---- | ----: |
| rows | ${number} |

\`\`\`js
const answer = ${number} < 42 && "quoted";
\`\`\`
`;
}

const document = Array.from({ length: 30 }, (_, number) => section(number)).join("\n");
let characters = 0;
for (let round = 0; round < 8; round++) {
  characters += marked.parse(document).length;
}
console.log("marked", characters);
