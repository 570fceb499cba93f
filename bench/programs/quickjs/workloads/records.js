// Data that the drivers share, the same in every run.
let seed = 7;

export function random(limit) {
  seed = (seed * 75 + 74) % 65537;
  return seed % limit;
}

export function records(count) {
  return Array.from({ length: count }, (_, id) => ({
    id,
    name: `item "${random(9999)}" <${random(99)}>`,
    price: random(999) + 0.5,
    ok: id % 3 === 0,
    tags: [`t${random(9)}`, `u${random(99)}`],
    place: { x: random(500), y: random(500) },
  }));
}
