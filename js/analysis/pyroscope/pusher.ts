import { checkOptionNames } from "../../base/options.js";
import type { MapFiles } from "../../trace/maps/chooser.js";
import { type ReadOptions, readProfile } from "../../trace/model/profile-reader.js";
import type { Profile, Tag } from "../../trace/model/profile.js";
import { asBytes, TraceQuery } from "../../trace/query/trace.js";
import type { TraceOptions } from "../../trace/query/types.js";
import { Address, base64Of, type Environment } from "./address.js";
import { post, PyroscopeError } from "./post.js";
import { type Series, seriesOf, serviceLabels } from "./series.js";

const OPTION_NAMES = ["url", "service", "labels", "headers", "sourceMaps"];

/** How a profile must have been read, to be pushed. */
export const PUSH_READ_OPTIONS: ReadOptions = { tags: true, hidesIdle: true };

export interface PushOptions extends Pick<TraceOptions, "sourceMaps"> {
  /** The server, such as `http://localhost:4040`. */
  readonly url: string | URL;
  /** It becomes the label `service_name`. */
  readonly service: string;
  /** For all of the trace, such as the release. They win over the program's own. */
  readonly labels?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Such as `Authorization` and `X-Scope-OrgID`. */
  readonly headers?: HeadersInit;
}

export interface PushResult {
  /** How many were sent, for time, allocated bytes and live bytes. An idle trace makes none. */
  readonly profiles: number;
  /** As `readTrace` gives them, such as for a source map that does not fit. */
  readonly warnings: readonly string[];
}

/** Pushes the profiles of one service to one server. It throws at once for bad options. */
export class Pusher {
  readonly #address: Address;
  readonly #labels: readonly Tag[];

  constructor({ url, service, labels, headers }: PushOptions, environment: Environment) {
    this.#address = new Address(url, headers, environment);
    this.#labels = serviceLabels(service, labels);
  }

  /** Returns how many pprof profiles that took. */
  async push(profile: Profile): Promise<number> {
    let pushed = 0;
    // The server may take a part of a request and fail the rest, which could not be tried again.
    for (const series of seriesOf(profile, this.#labels)) {
      await post(this.#address, await requestOf(series)).catch((error: unknown) => {
        throw error instanceof PyroscopeError && pushed > 0
          ? new PyroscopeError(`${error.message}; a part of the trace was pushed`, error.status)
          : error;
      });
      pushed++;
    }
    return pushed;
  }
}

async function requestOf({ labels, pprof }: Series): Promise<string> {
  const packed = new Blob([pprof.slice()]).stream().pipeThrough(new CompressionStream("gzip"));
  const rawProfile = base64Of(new Uint8Array(await new Response(packed).arrayBuffer()));
  // A page that came over plain HTTP cannot make an ID, and the server does not need one.
  const ID = (crypto as Partial<Crypto>).randomUUID?.();
  const pairs = labels.map(({ key, value }) => ({ name: key, value }));
  return JSON.stringify({ series: [{ labels: pairs, samples: [{ ID, rawProfile }] }] });
}

/** `pushToPyroscope`, given what only Node has. */
export async function pushTrace(
  bytes: Uint8Array | ArrayBuffer,
  options: PushOptions,
  environment: Environment = {},
  files?: MapFiles,
): Promise<PushResult> {
  checkOptionNames(options, OPTION_NAMES);
  const pusher = new Pusher(options, environment);
  const query = new TraceQuery({ sourceMaps: options.sourceMaps }, files);
  const trace = asBytes(bytes, "pushToPyroscope takes a trace's bytes");
  const profile = readProfile(trace, { ...query.readOptions, ...PUSH_READ_OPTIONS });
  const profiles = await pusher.push(profile);
  return { profiles, warnings: profiles > 0 ? query.finish(profile).warnings : [] };
}
