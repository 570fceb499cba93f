// Calls and returns, with next to nothing between them.
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

console.log("recursion", fibonacci(33));
