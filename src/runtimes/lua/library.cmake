# Lua 5.4.9 with our hooks. The patch is applied to a copy in the build folder.

set(lua_patched "${PROJECT_BINARY_DIR}/lua")
samplepoint_patch(TITLE "Lua 5.4.9" SOURCE "${SAMPLEPOINT_LUA_DIR}"
  PATCH "${PROJECT_SOURCE_DIR}/src/runtimes/lua/lua.patch" DESTINATION "${lua_patched}")

file(GLOB lua_sources "${lua_patched}/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")

set(lua_adapter_sources
  src/runtimes/lua/adapter/app_module.c
  src/runtimes/lua/adapter/calendar.c
  src/runtimes/lua/adapter/functions.c
  src/runtimes/lua/adapter/libraries.c
  src/runtimes/lua/adapter/limiter.c
  src/runtimes/lua/adapter/metering.c
  src/runtimes/lua/adapter/names.c
  src/runtimes/lua/adapter/system.c
  src/runtimes/lua/adapter/tick.c
  src/runtimes/lua/jit/call_outs.c
  src/runtimes/lua/jit/code.c
  src/runtimes/lua/jit/compile.c
  src/runtimes/lua/jit/dispatch.c
  src/runtimes/lua/jit/emit/emit.c
  src/runtimes/lua/jit/emit/builtins.c
  src/runtimes/lua/jit/emit/calls.c
  src/runtimes/lua/jit/emit/control.c
  src/runtimes/lua/jit/emit/heap.c
  src/runtimes/lua/jit/emit/instruction.c
  src/runtimes/lua/jit/emit/lookups.c
  src/runtimes/lua/jit/emit/loop_heads.c
  src/runtimes/lua/jit/emit/loops.c
  src/runtimes/lua/jit/emit/operators.c
  src/runtimes/lua/jit/emit/paths.c
  src/runtimes/lua/jit/emit/recursion.c
  src/runtimes/lua/jit/emit/sites.c
  src/runtimes/lua/jit/emit/conditions.c
  src/runtimes/lua/jit/emit/values.c
  src/runtimes/lua/jit/feedback.c
  src/runtimes/lua/jit/flow.c
  src/runtimes/lua/jit/helpers/builtins.c
  src/runtimes/lua/jit/helpers/calls.c
  src/runtimes/lua/jit/helpers/frames.c
  src/runtimes/lua/jit/helpers/operators.c
  src/runtimes/lua/jit/helpers/tables.c
  src/runtimes/lua/jit/imports.c
  src/runtimes/lua/jit/intrinsics.c
  src/runtimes/lua/jit/liveness.c
  src/runtimes/lua/jit/module.c
  src/runtimes/lua/jit/plan.c
  src/runtimes/lua/jit/shortcuts.c
  src/runtimes/lua/jit/tiering.c
  src/runtimes/lua/jit/types.c
  src/runtimes/lua/jit/emit/wasm.c
  src/runtimes/lua/jit/pgo/guide.c
  src/runtimes/lua/jit/pgo/hints.c
  src/runtimes/lua/jit/pgo/schema.c)
if(SAMPLEPOINT_PERF)
  set(lua_profiling_sources
    src/runtimes/lua/adapter/builtins.c
    src/runtimes/lua/adapter/frames.c
    src/runtimes/lua/jit/debug_info.c
    src/runtimes/lua/adapter/metrics.c
    src/runtimes/lua/jit/pgo/blocks.c
    src/runtimes/lua/jit/pgo/events.c
    src/runtimes/lua/adapter/registration.c)
endif()
set_source_files_properties(${lua_adapter_sources} PROPERTIES
                            COMPILE_OPTIONS "${samplepoint_warnings}")
set_source_files_properties(${lua_profiling_sources} PROPERTIES
                            COMPILE_OPTIONS "${samplepoint_warnings};${samplepoint_small_code}")

# Lua's errors have to unwind in the same way as the program's C++ exceptions.
get_directory_property(inherited_options COMPILE_OPTIONS)
set(js_exceptions "-fexceptions|NO_DISABLE_EXCEPTION_CATCHING|DISABLE_EXCEPTION_CATCHING=0")
if(CMAKE_CXX_COMPILER_LOADED AND "${CMAKE_CXX_FLAGS} ${inherited_options}" MATCHES ${js_exceptions})
  set(lua_unwinding -fexceptions)
  list(APPEND lua_sources src/runtimes/lua/adapter/exceptions.cpp)
  set_source_files_properties("${lua_patched}/ldo.c" PROPERTIES
    COMPILE_OPTIONS "-include;${PROJECT_SOURCE_DIR}/src/runtimes/lua/adapter/exceptions.h")
else()
  set(lua_unwinding -sSUPPORT_LONGJMP=wasm)
endif()

function(samplepoint_add_lua target)
  add_library(${target} STATIC ${ARGN} ${lua_sources} ${lua_adapter_sources}
              ${lua_profiling_sources})
  target_include_directories(${target} SYSTEM PUBLIC "${lua_patched}")
  target_include_directories(${target} PUBLIC src/runtimes/lua PRIVATE src/core)
  target_compile_definitions(${target} PUBLIC LUA_COMPAT_5_3 LUA_USE_POSIX)
  target_link_libraries(${target} PUBLIC samplepoint_core)
  target_compile_options(${target} PUBLIC ${lua_unwinding})
  target_link_options(${target} PUBLIC
    ${lua_unwinding}
    -sALLOW_TABLE_GROWTH
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/platform.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/lua/jit/engine.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/lua/jit/pgo/guide.js")
endfunction()

samplepoint_add_lua(samplepoint_lua)
