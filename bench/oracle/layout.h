/*
 * Where signals.cpp finds things in wasm memory. native.ts compiles this after the source of one
 * runtime, with that build's flags, and reads the constants from the compiler's output.
 */
#include <stddef.h>

#include "samplepoint/runtime.h"

#define LAYOUT(name, value) const int layout_##name = (int)(value)

LAYOUT(LMF_PREVIOUS, offsetof(sp_lmf, previous));
LAYOUT(LMF_THREAD, offsetof(sp_lmf, thread));

#ifdef LUA_VERSION_NUM

#include "lopcodes.h"

LAYOUT(LUA_STATE_CALL, offsetof(lua_State, ci));
LAYOUT(LUA_CALL_FUNCTION, offsetof(CallInfo, func));
LAYOUT(LUA_CALL_PREVIOUS, offsetof(CallInfo, previous));
LAYOUT(LUA_CALL_POSITION, offsetof(CallInfo, u.l.savedpc));
LAYOUT(LUA_SLOT_SIZE, sizeof(StackValue));
LAYOUT(LUA_VALUE_TAG, offsetof(TValue, tt_));
LAYOUT(LUA_OBJECT_TAG, offsetof(GCObject, tt));
LAYOUT(LUA_CLOSURE_FUNCTION, offsetof(CClosure, f));
LAYOUT(LUA_CLOSURE_PROTO, offsetof(LClosure, p));
LAYOUT(LUA_PROTO_SOURCE, offsetof(Proto, source));
LAYOUT(LUA_PROTO_LINE, offsetof(Proto, linedefined));
LAYOUT(LUA_STRING_SHORT_SIZE, offsetof(TString, shrlen));
LAYOUT(LUA_STRING_LONG_SIZE, offsetof(TString, u.lnglen));
LAYOUT(LUA_STRING_TEXT, offsetof(TString, contents));
LAYOUT(LUA_TAG_C_FUNCTION, LUA_VLCF);
LAYOUT(LUA_TAG_C_CLOSURE, ctb(LUA_VCCL));
LAYOUT(LUA_TAG_CLOSURE, ctb(LUA_VLCL));
LAYOUT(LUA_TAG_PROTO, LUA_VPROTO);
LAYOUT(LUA_OPCODE_BITS, SIZE_OP);
LAYOUT(LUA_OP_CALL, OP_CALL);
LAYOUT(LUA_OP_TAILCALL, OP_TAILCALL);
LAYOUT(LUA_OP_TFORCALL, OP_TFORCALL);

#else

LAYOUT(JS_RUNTIME_FRAME, offsetof(JSRuntime, current_stack_frame));
LAYOUT(JS_GHOST_FUNCTION, offsetof(JSRuntime, spq_ghost.function));
LAYOUT(JS_GHOST_CALLER, offsetof(JSRuntime, spq_ghost.caller));
LAYOUT(JS_RUNTIME_ATOMS, offsetof(JSRuntime, atom_array));
LAYOUT(JS_FRAME_PREVIOUS, offsetof(JSStackFrame, prev_frame));
LAYOUT(JS_FRAME_FUNCTION, offsetof(JSStackFrame, cur_func));
LAYOUT(JS_OBJECT_CLASS, offsetof(JSObject, class_id));
LAYOUT(JS_OBJECT_PROPERTIES, offsetof(JSObject, prop));
LAYOUT(JS_OBJECT_CODE, offsetof(JSObject, u.func.function_bytecode));
LAYOUT(JS_PROPERTY_SIZE, sizeof(JSProperty));
LAYOUT(JS_CODE_NAME, offsetof(JSFunctionBytecode, func_name));
LAYOUT(JS_CODE_FILE, offsetof(JSFunctionBytecode, filename));
LAYOUT(JS_CODE_LINE, offsetof(JSFunctionBytecode, line_num));
LAYOUT(JS_CODE_COLUMN, offsetof(JSFunctionBytecode, col_num));
LAYOUT(JS_STRING_TEXT, sizeof(JSString));
LAYOUT(JS_CLASS_OF_BUILTINS, JS_CLASS_C_FUNCTION);
LAYOUT(JS_CLASS_OF_PLUMBING, JS_CLASS_C_FUNCTION_DATA);
LAYOUT(JS_NAME_OF_TOP_LEVEL, JS_ATOM__eval_);

#endif
