import "./one-file.js";
import stock from "wasmoon";
import { LuaFactory, profilerOf } from "./factory.js";

// By name, since wasmoon is CommonJS, whose names a bundler cannot see through `export *`.
export {
  decorate,
  decorateFunction,
  decorateProxy,
  decorateUserdata,
  Decoration,
  LUA_MULTRET,
  LUA_REGISTRYINDEX,
  LuaEngine,
  LuaEventCodes,
  LuaEventMasks,
  LuaGlobal,
  LUAI_MAXSTACK,
  LuaLibraries,
  LuaMultiReturn,
  LuaRawResult,
  LuaReturn,
  LuaThread,
  LuaTimeoutError,
  LuaType,
  LuaTypeExtension,
  LuaWasm,
  PointerSize,
} from "wasmoon";
export type * from "wasmoon";
export type * from "../../../record/sessions/types.js";
export { LuaFactory, type LuaFactoryOptions, profilerOf } from "./factory.js";

/** For `import wasmoon from "wasmoon"`. */
export default { ...stock, LuaFactory, profilerOf };
