# Lua with our hooks, its adapter and the jiterpreter.

if(NOT EMSCRIPTEN)
  set(samplepoint_lua_missing "Our Lua builds only with Emscripten.")
endif()
if(samplepoint_lua_missing)
  return()
endif()

set(lua_folder "${CMAKE_CURRENT_LIST_DIR}")
samplepoint_patch(lua)
file(GLOB lua_sources "${lua_patched}/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")

set(lua_profiling_sources adapter/blame.c adapter/builtins.c adapter/frames.c adapter/heap.c
  adapter/heap_walker.c adapter/registration.c jit/debug_info.c jit/emit/tolls.c jit/pgo/blocks.c
  jit/pgo/events.c)
set(lua_training_sources jit/emit/instrumenting.c jit/pgo/branch_records.c jit/pgo/counters.c
  jit/pgo/instrumented.c)
list(TRANSFORM lua_profiling_sources PREPEND "${lua_folder}/")
list(TRANSFORM lua_training_sources PREPEND "${lua_folder}/")
file(GLOB_RECURSE lua_adapter_sources CONFIGURE_DEPENDS
  src/runtimes/lua/adapter/*.c src/runtimes/lua/jit/*.c src/runtimes/lua/speed/*.c)
set_source_files_properties(${lua_adapter_sources} PROPERTIES
                            COMPILE_OPTIONS "${samplepoint_warnings}")
file(GLOB_RECURSE lua_compiler_sources src/runtimes/lua/jit/emit/*.c src/runtimes/lua/jit/pgo/*.c)
set_source_files_properties(${lua_compiler_sources} ${lua_profiling_sources} PROPERTIES
                            COMPILE_OPTIONS "${samplepoint_warnings};${samplepoint_small_code}")
list(REMOVE_ITEM lua_adapter_sources ${lua_training_sources})
if(NOT SAMPLEPOINT_PERF)
  list(REMOVE_ITEM lua_adapter_sources ${lua_profiling_sources})
  # Since there is no core.
  list(APPEND lua_adapter_sources src/core/platform/bytes.c src/hosts/emscripten/platform.c)
endif()

# What engine.c includes is not compiled again.
set(lua_engine "${lua_folder}/engine.c")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${lua_engine}")
file(STRINGS "${lua_engine}" lua_engine_parts REGEX "^#include .*\\.c[\">]")
list(TRANSFORM lua_engine_parts REPLACE "^#include <(.*)>.*" "${lua_patched}/\\1")
list(TRANSFORM lua_engine_parts REPLACE "^#include \"(.*)\".*" "${lua_folder}/\\1")
list(REMOVE_ITEM lua_sources ${lua_engine_parts})
list(REMOVE_ITEM lua_adapter_sources ${lua_engine_parts})
set_source_files_properties(${lua_sources} PROPERTIES COMPILE_OPTIONS "${samplepoint_small_code}")
list(PREPEND lua_sources "${lua_engine}") # first, since it takes longest
# The longer a function is, the later the browser has optimised it. Its loops are short, and what
# gains by inlining is small or asks for it.
set_source_files_properties("${lua_engine}" PROPERTIES COMPILE_OPTIONS
  "-fno-unroll-loops;-mllvm;-inline-threshold=80;-mllvm;-inlinehint-threshold=150")

# Lua's errors have to unwind in the same way as the program's C++ exceptions.
get_directory_property(inherited_options COMPILE_OPTIONS)
set(js_exceptions "-fexceptions|NO_DISABLE_EXCEPTION_CATCHING|DISABLE_EXCEPTION_CATCHING=0")
if(CMAKE_CXX_COMPILER_LOADED AND "${CMAKE_CXX_FLAGS} ${inherited_options}" MATCHES ${js_exceptions})
  set(lua_unwinding -fexceptions)
  list(APPEND lua_sources src/runtimes/lua/adapter/exceptions.cpp)
  set_property(SOURCE "${lua_engine}" APPEND PROPERTY
    COMPILE_OPTIONS -include "${lua_folder}/adapter/exceptions.h")
else()
  set(lua_unwinding -sSUPPORT_LONGJMP=wasm)
endif()

function(samplepoint_add_lua target)
  add_library(${target} STATIC ${ARGN} ${lua_sources} ${lua_adapter_sources})
  target_include_directories(${target} SYSTEM PUBLIC "${lua_patched}")
  target_include_directories(${target} PUBLIC src/runtimes/lua PRIVATE src/core)
  target_compile_definitions(${target} PUBLIC LUA_COMPAT_5_3 LUA_USE_POSIX)
  target_link_libraries(${target} PUBLIC samplepoint_core)
  target_compile_options(${target} PUBLIC ${lua_unwinding})
  target_link_options(${target} PUBLIC
    ${lua_unwinding}
    -sALLOW_TABLE_GROWTH
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/platform.js"
    "--js-library=${lua_folder}/jit/base/engine.js"
    "--js-library=${lua_folder}/jit/pgo/guide.js")
endfunction()

samplepoint_add_lua(samplepoint_lua)

set(lua_headers lua.h luaconf.h lualib.h lauxlib.h lua.hpp)
list(TRANSFORM lua_headers PREPEND "${SAMPLEPOINT_LUA_DIR}/")
samplepoint_publish_runtime(lua ${lua_headers})
# One module cannot mix two ways to unwind.
target_compile_options(samplepoint::lua INTERFACE ${lua_unwinding})
