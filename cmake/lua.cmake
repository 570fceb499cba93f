# Lua 5.4.9 with our hooks. The patch is applied to a copy in the build folder.

set(lua_patched "${PROJECT_BINARY_DIR}/lua")
samplepoint_patch(TITLE "Lua 5.4.9" SOURCE "${SAMPLEPOINT_LUA_DIR}"
  PATCH "${PROJECT_SOURCE_DIR}/src/lua/lua.patch" DESTINATION "${lua_patched}")

file(GLOB lua_sources "${lua_patched}/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")

set(lua_adapter_sources
  src/lua/app_module.c
  src/lua/calendar.c
  src/lua/functions.c
  src/lua/libraries.c
  src/lua/limiter.c
  src/lua/metering.c
  src/lua/names.c
  src/lua/system.c
  src/lua/tick.c
  src/lua/jiterp/call_outs.c
  src/lua/jiterp/code.c
  src/lua/jiterp/compile.c
  src/lua/jiterp/dispatch.c
  src/lua/jiterp/emit.c
  src/lua/jiterp/emit_builtins.c
  src/lua/jiterp/emit_calls.c
  src/lua/jiterp/emit_control.c
  src/lua/jiterp/emit_heap.c
  src/lua/jiterp/emit_instruction.c
  src/lua/jiterp/emit_lookups.c
  src/lua/jiterp/emit_loop_heads.c
  src/lua/jiterp/emit_loops.c
  src/lua/jiterp/emit_operators.c
  src/lua/jiterp/emit_paths.c
  src/lua/jiterp/emit_recursion.c
  src/lua/jiterp/emit_sites.c
  src/lua/jiterp/emit_tests.c
  src/lua/jiterp/emit_values.c
  src/lua/jiterp/feedback.c
  src/lua/jiterp/flow.c
  src/lua/jiterp/helpers_builtins.c
  src/lua/jiterp/helpers_calls.c
  src/lua/jiterp/helpers_frames.c
  src/lua/jiterp/helpers_operators.c
  src/lua/jiterp/helpers_tables.c
  src/lua/jiterp/imports.c
  src/lua/jiterp/intrinsics.c
  src/lua/jiterp/liveness.c
  src/lua/jiterp/module.c
  src/lua/jiterp/plan.c
  src/lua/jiterp/shortcuts.c
  src/lua/jiterp/tiering.c
  src/lua/jiterp/types.c
  src/lua/jiterp/wasm.c
  src/lua/pgo/guide.c
  src/lua/pgo/hints.c
  src/lua/pgo/schema.c)
if(SAMPLEPOINT_PERF)
  set(lua_profiling_sources
    src/lua/builtins.c
    src/lua/frames.c
    src/lua/jiterp/debug_info.c
    src/lua/metrics.c
    src/lua/pgo/blocks.c
    src/lua/pgo/events.c
    src/lua/registration.c)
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
  list(APPEND lua_sources src/platform/lua_exceptions.cpp)
  set_source_files_properties("${lua_patched}/ldo.c" PROPERTIES
    COMPILE_OPTIONS "-include;${PROJECT_SOURCE_DIR}/src/platform/lua_exceptions.h")
else()
  set(lua_unwinding -sSUPPORT_LONGJMP=wasm)
endif()

function(samplepoint_add_lua target)
  add_library(${target} STATIC ${ARGN} ${lua_sources} ${lua_adapter_sources}
              ${lua_profiling_sources})
  target_include_directories(${target} SYSTEM PUBLIC "${lua_patched}")
  target_include_directories(${target} PUBLIC src/lua)
  target_compile_definitions(${target} PUBLIC LUA_COMPAT_5_3 LUA_USE_POSIX)
  target_link_libraries(${target} PUBLIC samplepoint_core)
  target_compile_options(${target} PUBLIC ${lua_unwinding})
  target_link_options(${target} PUBLIC
    ${lua_unwinding}
    -sALLOW_TABLE_GROWTH
    "--js-library=${PROJECT_SOURCE_DIR}/src/platform/emscripten.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/lua/jiterp/engine.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/lua/pgo/guide.js")
endfunction()

samplepoint_add_lua(samplepoint_lua)
