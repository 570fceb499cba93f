// Generators, async functions and the jobs between them.
function* upTo(limit) {
  for (let number = 0; number < limit; number++) {
    yield number;
  }
}

async function remainderOf(number) {
  return (await number) % 7;
}

let sum = 0;
for (const number of upTo(300000)) {
  sum += await remainderOf(number);
}
console.log("promises", sum);
