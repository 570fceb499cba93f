import type { EmscriptenModule } from "../../record/module/emscripten.js";
import type { MarshalModule } from "../shared/marshal.js";
import type { JitModule } from "./jit.js";

/** A `lua_State *`: the main thread or a coroutine. */
export type Thread = number;

export const LUA_OK = 0;
export const LUA_MULTRET = -1;

/** Mirrors `value_kind` in src/runtimes/lua/host/values.c. */
export enum Kind {
  Nil,
  False,
  True,
  Number,
  BigInteger,
  String,
  Table,
  Function,
  Handle,
  Other,
}

/** Mirrors `table_shape` in src/runtimes/lua/host/values.c. */
export enum Shape {
  Record,
  RecordIfUtf8,
  Sequence,
  Array,
  Map,
}

/** Mirrors `live_operation` in src/runtimes/lua/host/live.c. */
export enum Operation {
  Get,
  Set,
  Length,
  Entries,
  Text,
  NextEntry,
}

/** What src/runtimes/lua/host/imports.js calls. */
export interface LuaHost {
  /** Leaves the result on the stack and returns true, or leaves an error and returns false. */
  call(thread: Thread, handle: number): boolean;
  /** Leaves the results and returns their number, or leaves an error and returns -1. */
  operate(thread: Thread, operation: Operation, handle: number): number;
  retain(handle: number): void;
  release(handle: number): void;
}

/** The parts of Lua's C API that cannot raise an error, and src/runtimes/lua/host for those that can. */
export interface LuaModule extends EmscriptenModule, JitModule, MarshalModule {
  luaHost?: LuaHost;

  _lua_checkstack(thread: Thread, slots: number): number;
  _lua_close(thread: Thread): void;
  _lua_gettop(thread: Thread): number;
  _lua_next(thread: Thread, index: number): number;
  _lua_pushboolean(thread: Thread, value: number): void;
  _lua_pushinteger(thread: Thread, value: bigint): void;
  _lua_pushnil(thread: Thread): void;
  _lua_pushvalue(thread: Thread, index: number): void;
  _lua_rawgeti(thread: Thread, index: number, key: bigint): void;
  _lua_rotate(thread: Thread, index: number, places: number): void;
  _lua_settop(thread: Thread, index: number): void;
  _lua_tointegerx(thread: Thread, index: number, isInteger: 0): bigint;
  _lua_tolstring(thread: Thread, index: number, size: 0): number;
  _lua_tonumberx(thread: Thread, index: number, isNumber: 0): number;
  _lua_topointer(thread: Thread, index: number): number;

  _sp_lua_passed_limit(thread: Thread): number;
  _sp_lua_limit_traceback(thread: Thread): number;

  _spl_host_open(libraries: number): Thread;
  _spl_host_set_limits(thread: Thread, timeMs: number, memoryBytes: number): void;
  _spl_host_call_begins(thread: Thread): void;
  _spl_host_call_ends(thread: Thread): void;
  _spl_host_flush_output(): void;
  _spl_host_heap_size(thread: Thread): number;
  _spl_host_kind(thread: Thread, index: number): Kind;
  _spl_host_string_size(thread: Thread, index: number): number;
  _spl_host_table_shape(thread: Thread, index: number): Shape;
  _spl_host_array_length(thread: Thread, index: number): number;
  _spl_host_is_called_on_table(thread: Thread, handle: number): number;
  _spl_host_is_called_with_dot(thread: Thread): number;
  _spl_host_check_copy(thread: Thread, isTooLarge: boolean): void;
  _spl_host_handle_at(thread: Thread, index: number): number;
  /** In the perf builds: see `Marshal.time`. */
  _spl_host_marshal_for_task?(thread: Thread, taskIndex: number): number;
  _spl_host_is_awaiting(thread: Thread, taskIndex: number): number;
  _spl_host_push_known_handle(thread: Thread, handle: number): number;
  _spl_host_push_number(thread: Thread, value: number): void;
  _spl_host_push_reference(thread: Thread, reference: number): void;
  _spl_host_drop_reference(thread: Thread, reference: number): void;

  // These return a Lua status.
  _spl_host_push_string(thread: Thread, pointer: number, size: number): number;
  _spl_host_push_table(thread: Thread, length: number): number;
  _spl_host_push_new_handle(thread: Thread, handle: number, isLive: boolean): number;
  _spl_host_push_task(thread: Thread): number;
  _spl_host_run_task(thread: Thread, taskIndex: number): number;
  _spl_host_raw_set(thread: Thread, tableIndex: number): number;
  _spl_host_mark_array(thread: Thread, tableIndex: number, length: number): number;
  _spl_host_take_reference(thread: Thread): number;
  _spl_host_load(thread: Thread): number;
  _spl_host_call(thread: Thread, argumentCount: number, resultCount: number): number;
  _spl_host_describe_error(thread: Thread): number;
  _spl_host_get_global(thread: Thread): number;
  _spl_host_set_global(thread: Thread): number;
  _spl_host_preload(thread: Thread, isLoader: boolean): number;
}
