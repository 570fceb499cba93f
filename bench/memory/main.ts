// One after the other, since each measures the whole process.
await import("./hour.js");
await import("./border.js");
