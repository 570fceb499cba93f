// Arrays, maps, strings and JSON, with and without callbacks.
function summarize(seed) {
  const words = Array.from({ length: 500 }, (_, index) => ((index * seed) % 977).toString(36));
  const counts = new Map();
  for (const word of words.join(" ").toUpperCase().split(" ")) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const rows = [...counts]
    .filter(([word]) => word.charCodeAt(0) % 3 !== 0)
    .map(([word, count]) => ({ word: word.padStart(6, "-"), count }))
    .sort((left, right) => (left.word < right.word ? -1 : 1));
  return JSON.parse(JSON.stringify(rows)).reduce((sum, { count }) => sum + count, 0);
}

let total = 0;
for (let seed = 1; seed <= 300; seed++) {
  total += summarize(seed);
}
console.log("builtins", total);
