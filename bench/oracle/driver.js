// Runs a program without its output.
/* global scriptArgs */
console.log = () => {};
await import(scriptArgs[1]);
