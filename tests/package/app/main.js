import { useEveryEntryPoint } from "./uses.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const inWorker = new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => resolve(message ?? "the Worker did not load");
});
Promise.all([useEveryEntryPoint(), inWorker]).then(([page, worker]) => {
  globalThis.outcome = { page, worker };
});
