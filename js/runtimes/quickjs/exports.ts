import type { EmscriptenModule } from "../../record/module/emscripten.js";
import type { MarshalModule } from "../shared/marshal.js";

/** The number of a place on the stack of values that src/runtimes/quickjs/host/api.h describes. */
export type Slot = number;

/** Stands for the global scope where an object's slot is expected. */
export const GLOBALS: Slot = -1;

/** Mirrors `spq_kind` in src/runtimes/quickjs/host/kinds.h. */
export enum Kind {
  Undefined,
  Null,
  False,
  True,
  Number,
  BigInt,
  String,
  Symbol,
  Function,
  Array,
  Record,
  Error,
  Date,
  RegExp,
  ArrayBuffer,
  TypedArray,
  Map,
  Set,
  Promise,
  Boxed,
  Other,
}

/** Mirrors `trap_names` in src/runtimes/quickjs/host/api_handles.c. */
export enum Trap {
  Get,
  Set,
  Has,
  Delete,
  Keys,
  Describe,
  Define,
  SetPrototype,
  PreventExtensions,
  Construct,
}

/** What src/runtimes/quickjs/host/imports.js calls. */
export interface QuickJSHost {
  /** Pushes the result and returns true, or leaves an exception pending and returns false. */
  call(handle: number, firstArgument: Slot): boolean;
  /** The same for a trap of a live object's proxy. */
  operate(trap: Trap, handle: number, firstArgument: Slot): boolean;
  retain(handle: number): void;
  release(handle: number): void;
}

/** What src/runtimes/quickjs/host/api_*.c export. */
export interface QuickJSModule extends EmscriptenModule, MarshalModule {
  quickjsHost?: QuickJSHost;
  printErr(line: string): void;

  _spq_host_open(): number;
  _spq_host_size(): number;
  _spq_host_truncate(size: number): void;
  _spq_host_assign(slot: Slot, source: Slot): void;
  _spq_host_kind(slot: Slot): Kind;
  _spq_host_address(slot: Slot): number;
  _spq_host_string_length(slot: Slot): number;
  _spq_host_has_standard_prototype(object: Slot): number;
  _spq_host_reference_count(slot: Slot): number;
  _spq_host_number(slot: Slot): number;
  _spq_host_typed_array_type(slot: Slot): number;
  _spq_host_handle_at(slot: Slot): number;
  _spq_host_knows_handle(handle: number): number;
  _spq_host_is_pending(slot: Slot): number;
  _spq_host_viewed_size(): number;
  _spq_host_free_text(pointer: number): void;
  _spq_host_throw(): void;
  _spq_host_run_jobs(): void;
  _spq_host_report_rejections(): void;
  _spq_host_set_limits(timeMs: number, memoryBytes: number): void;
  _spq_host_heap_size(): number;
  _spq_host_begin_call(): void;
  _spq_host_end_call(): number;
  _spq_host_take_stop(): number;

  // These return 0 if they have left an exception pending.
  _spq_host_stop_for_memory(): number;
  _spq_host_view_text(slot: Slot): number;
  _spq_host_view_bytes(slot: Slot): number;
  _spq_host_push_copy(slot: Slot): number;
  _spq_host_push_simple(kind: Kind): number;
  _spq_host_push_number(value: number): number;
  _spq_host_push_string(pointer: number, size: number): number;
  _spq_host_push_array(length: number): number;
  _spq_host_push_buffer(pointer: number, size: number): number;
  _spq_host_push_constructible(): number;
  _spq_host_push_known_handle(handle: number): number;
  _spq_host_push_new_handle(handle: number): number;
  _spq_host_push_promise(): number;
  /** In the perf builds: see `Marshal.time`. */
  _spq_host_marshal_for_resolver?(resolve: Slot): number;
  _spq_host_push_exception(): number;
  _spq_host_push_keys(object: Slot): number;
  _spq_host_push_prototype(object: Slot): number;
  _spq_host_get(object: Slot): number;
  _spq_host_set(object: Slot): number;
  _spq_host_delete(object: Slot): number;
  _spq_host_call(callee: Slot, receiver: Slot, count: number, isNew: boolean): number;
  _spq_host_run(source: Slot, name: Slot): number;
  _spq_host_add_module(name: Slot, definition: Slot): number;
  _spq_host_check_promise(slot: Slot): number;
}
