// One long call of tight loops, which would stay in the engine's baseline code without the tick.
function countPrimes(limit, rounds) {
  let primes = 0;
  for (let round = 0; round < rounds; round++) {
    const isComposite = new Uint8Array(limit);
    for (let number = 2; number < limit; number++) {
      if (!isComposite[number]) {
        primes++;
        for (let multiple = number * 2; multiple < limit; multiple += number) {
          isComposite[multiple] = 1;
        }
      }
    }
  }
  return primes;
}

console.log("loops", countPrimes(100000, 30));
