// A memory that a bell's thread can reach. It is for Node, since pages restrict what takes one.

const HEADER_SIZE = 8;
const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;
const IS_SHARED = 2;
const PAGE_SIZE = 65536;

/** Changes a .wasm in place, so that another thread can reach the memory that it defines. */
export function shareMemory(wasm: Uint8Array): void {
  let offset = HEADER_SIZE;
  const readNumber = (): number => {
    const byte = wasm[offset++] ?? 0;
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * readNumber();
  };
  while (offset < wasm.length) {
    const [section, size] = [readNumber(), readNumber()];
    const flagsOffset = offset + 1; // after the count of memories
    if (section === MEMORY_SECTION && wasm[flagsOffset] === HAS_MAXIMUM) {
      wasm[flagsOffset] = HAS_MAXIMUM | IS_SHARED;
    }
    offset += size;
  }
}

/**
 * V8 takes a shared memory to weigh nothing, so dropped modules would pile up with no collection.
 * Buffers that live as long as the memory make up its weight. Nothing ever touches their pages.
 */
export function addBallast({ exports }: WebAssembly.Instance): void {
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  if (memory === undefined) {
    return;
  }
  const ballast = [Buffer.allocUnsafeSlow(memory.buffer.byteLength)];
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    const added = Buffer.allocUnsafeSlow(pages * PAGE_SIZE);
    const oldPages = grow(pages);
    ballast.push(added);
    return oldPages;
  };
}
