// Takes traces from pages, which anyone can write, and so trusts neither their size nor their content.
import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { pushToPyroscope } from "samplepoint/pyroscope";
import { readTrace } from "samplepoint/trace";

const MAX_BODY_BYTES = 256 * 1024;
const MAX_UNPACKED_BYTES = 2 * 1024 * 1024;
/** By one run of the server. */
const MAX_KEPT_BYTES = 256 * 1024 * 1024;

export interface EndpointOptions {
  /** Without it, every trace is kept in the folder. */
  readonly pyroscopeUrl: string | undefined;
  readonly folder: string;
}

export interface Answer {
  readonly status: number;
  /** For the log. The page is told only the status. */
  readonly note: string;
}

let keptBytes = 0;

export async function receiveTrace(
  request: IncomingMessage,
  { pyroscopeUrl, folder }: EndpointOptions,
): Promise<Answer> {
  if (request.headers["sec-fetch-site"] === "cross-site") {
    return { status: 403, note: "refused a trace from another site" };
  }
  const body = await bodyOf(request);
  if (body === undefined) {
    return { status: 413, note: `refused a trace of over ${MAX_BODY_BYTES} bytes` };
  }
  try {
    // Without `sourceMaps: false`, the names in a trace would choose files to look at.
    readTrace(gunzipSync(body, { maxOutputLength: MAX_UNPACKED_BYTES }), { sourceMaps: false });
  } catch (error) {
    const status = error instanceof RangeError ? 413 : 400;
    return { status, note: `refused a trace: ${(error as Error).message}` };
  }

  if (pyroscopeUrl !== undefined) {
    try {
      await pushToPyroscope(body, { url: pyroscopeUrl, service: "balls", sourceMaps: false });
      return { status: 204, note: `pushed a trace of ${body.length} bytes` };
    } catch (error) {
      console.error(`cannot push: ${(error as Error).message}`);
    }
  }
  return keep(body, folder);
}

/** Undefined as soon as it proves too large. */
async function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += piece.length;
    if (size > MAX_BODY_BYTES) {
      return undefined;
    }
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

async function keep(body: Buffer, folder: string): Promise<Answer> {
  if (keptBytes + body.length > MAX_KEPT_BYTES) {
    return { status: 507, note: `refused a trace, since ${folder} is full` };
  }
  keptBytes += body.length;
  const path = join(folder, `${Date.now()}-${randomUUID()}.nettrace.gz`);
  await mkdir(folder, { recursive: true });
  // So that a report never meets half of a file.
  await writeFile(`${path}.part`, body);
  await rename(`${path}.part`, path);
  return { status: 204, note: `kept ${path}` };
}
