import type { ModuleFactory } from "../host/emscripten.js";

declare const factory: ModuleFactory;
export default factory;
