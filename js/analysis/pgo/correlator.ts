import { getOrInsert } from "../../base/maps.js";
import { JITERPRETER_PROVIDER } from "../../base/options.js";
import type { RawEvent } from "../../trace/decode/event-reader.js";
import { type BranchRecord, decodeBranchBurst } from "../../trace/decode/flow-events.js";
import { JiterpreterEventId } from "../../trace/decode/jiterpreter-events.js";
import { decodeModule } from "../../trace/decode/known-events.js";
import { CompilationLog } from "../../trace/model/compilation-log.js";
import type { Location, Profile } from "../../trace/model/profile.js";
import { CodeMap } from "./code-map.js";
import { type FunctionEvidence, Tally } from "./evidence.js";
import { returns } from "./flow-graph.js";

const LUA_MODULE = "lua";

/** In branches or in milliseconds. */
export interface Attribution {
  total: number;
  attributed: number;
  /** The part of `attributed` that lay in inlined code. */
  inlined: number;
}

/**
 * Adds one trace's samples and branch records to the evidence of the functions that they fell in,
 * one at a time, and keeps nothing of them itself.
 */
export class SampleCorrelator {
  readonly branches: Attribution = { total: 0, attributed: 0, inlined: 0 };
  /** Of the time in Lua code itself. */
  readonly time: Attribution = { total: 0, attributed: 0, inlined: 0 };
  readonly #seen = new Set<FunctionEvidence>();

  constructor(
    private readonly map: CodeMap,
    private readonly attributesToInlinees: boolean,
  ) {}

  /** `executions` is how many branches the record stands for. */
  addBranch(record: BranchRecord, executions: number): void {
    this.branches.total += executions;
    const place = this.map.placeOfBranch(record);
    if (place === undefined) {
      return;
    }
    const { evidence, block, outermostCall, isAbandoned } = place;
    const isPossible = record.isTaken
      ? returns(block) || block.outgoing.some(({ isJump }) => isJump)
      : block.outgoing.length === 2;
    if (isAbandoned) {
      this.#see(evidence).abandoned.add(block, executions);
    } else if (!isPossible) {
      return;
    } else if (outermostCall !== undefined && !this.attributesToInlinees) {
      this.#see(outermostCall.evidence).inlinedBranches.add(outermostCall.block, executions);
    } else {
      this.#see(evidence)[record.isTaken ? "taken" : "notTaken"].add(block, executions);
    }
    this.branches.attributed += executions;
    this.branches.inlined += outermostCall === undefined ? 0 : executions;
  }

  /** Time in a builtin or the collector says little of how often its caller ran, and is left out. */
  addSample(stack: readonly Location[], ms: number): void {
    const leaf = stack.at(-1);
    if (leaf?.frame.kind !== "script") {
      return;
    }
    this.time.total += ms;
    const evidence = this.map.functionOf(leaf);
    if (evidence === undefined) {
      return;
    }
    const outermostCall = this.map.outermostCallOf(stack);
    if (outermostCall !== undefined && !this.attributesToInlinees) {
      this.#see(outermostCall.evidence).inlinedMs.add(outermostCall.block, ms);
    } else {
      this.#see(evidence).msByLine.add(leaf.line, ms);
    }
    this.time.attributed += ms;
    this.time.inlined += outermostCall === undefined ? 0 : ms;
  }

  #see(evidence: FunctionEvidence): FunctionEvidence {
    evidence.traces += this.#seen.has(evidence) ? 0 : 1;
    this.#seen.add(evidence);
    return evidence;
  }
}

/** Holds branch records, equal ones as one, until the debug info that explains them is complete. */
class PendingBranches {
  readonly #placesByOwner = new Map<number, Tally<number>>();
  records = 0;

  add({ owner, position, isTaken }: BranchRecord, executions: number): void {
    const places = getOrInsert(this.#placesByOwner, owner, () => new Tally<number>());
    places.add(2 * position + Number(isTaken), executions);
    this.records++;
  }

  feed(correlator: SampleCorrelator): void {
    for (const [owner, places] of this.#placesByOwner) {
      for (const [place, executions] of places) {
        const record = { owner, position: Math.floor(place / 2), isTaken: place % 2 === 1 };
        correlator.addBranch(record, executions);
      }
    }
  }
}

/** What a trace holds for the correlator besides its profile. */
export class JiterpreterEvents {
  readonly compilations = new CompilationLog({ keepsSites: true });
  readonly branches = new PendingBranches();
  hasLua = false;

  constructor(private readonly usesBranches: boolean) {}

  readonly onEvent = ({ type: { role, provider, id }, payload }: RawEvent): void => {
    if (role === "module") {
      this.hasLua ||= decodeModule(payload).path === LUA_MODULE;
    }
    const isBurst = provider === JITERPRETER_PROVIDER && id === JiterpreterEventId.branchBurst;
    if (isBurst && this.usesBranches) {
      const { branches, records } = decodeBranchBurst(payload);
      records.forEach((record) => this.branches.add(record, branches / records.length));
    }
  };

  /** Feeds it the branch records, or the profile's samples if there are none. */
  feed(correlator: SampleCorrelator, { stacks }: Profile): Attribution {
    if (this.branches.records > 0) {
      this.branches.feed(correlator);
      return correlator.branches;
    }
    stacks.forEach(({ locations, ms }) => correlator.addSample(locations, ms));
    return correlator.time;
  }
}
