// Builds and prints small trees of records, and keeps one record of every twentieth.
function build(depth, id) {
  const record = { id, name: `record ${id}`, children: [] };
  for (let index = 0; depth > 0 && index < 2; index++) {
    record.children.push(build(depth - 1, id * 2 + index));
  }
  return record;
}

function encode({ id, name, children }) {
  return `{${name.toUpperCase()},${id},[${children.map(encode).join(",")}]}`;
}

globalThis.work = (first, last) => {
  globalThis.kept = first === 1 ? [] : globalThis.kept;
  for (let round = first; round <= last; round++) {
    encode(build(4, round));
    if (round % 20 === 0) {
      globalThis.kept.push(build(0, round));
    }
  }
};

globalThis.fill = (objects) => {
  globalThis.kept = Array.from({ length: objects / 2 }, (_, id) => ({ id, name: `record ${id}` }));
};
