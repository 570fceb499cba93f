# Our own modules around Lua.

set(lua_file_names "--post-js=${lua_folder}/host/file_names.js")
set(lua_api_sources arrays.c handles.c live.c state.c tasks.c values.c weak.c)
list(TRANSFORM lua_api_sources PREPEND src/runtimes/lua/host/)

# Binaryen would inline any function that has one caller, and so make rare work part of a hot
# function, which a browser then compiles and optimises whole.
target_link_options(samplepoint_lua INTERFACE
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=100)

# Behind createLua.
function(samplepoint_add_lua_module name folder library)
  samplepoint_add_module(${name} ${folder} ${library} ${ARGN} ${lua_api_sources})
  samplepoint_link_for_api(${name} lua
    lua_close lua_checkstack lua_gettop lua_settop lua_next lua_pushboolean lua_pushinteger
    lua_pushnil lua_pushvalue lua_rawgeti lua_rotate lua_tointegerx lua_tolstring lua_tonumberx
    lua_topointer sp_lua_limit_traceback sp_lua_passed_limit)
  target_link_options(${name} PRIVATE ${lua_file_names})
endfunction()

function(samplepoint_add_lua_modules suffix library)
  samplepoint_add_lua_module(lua${suffix} modules ${library})
  samplepoint_add_command_module(lua-command${suffix} ${library} src/runtimes/lua/host/command.c)
  # With names, so that native tools can show the interpreter's own functions.
  target_link_options(lua-command${suffix} PRIVATE --profiling-funcs ${lua_file_names})
endfunction()

samplepoint_add_lua_modules("${flavour}" samplepoint_lua)
include("${lua_folder}/wasmoon/module.cmake")
add_subdirectory(examples/embed-lua EXCLUDE_FROM_ALL)
add_subdirectory(tests/embedding/app EXCLUDE_FROM_ALL)
if(NOT SAMPLEPOINT_PERF)
  return()
endif()

# The perf build with counters and branch records, from which PGO profiles are made.
samplepoint_add_lua(samplepoint_training_lua EXCLUDE_FROM_ALL ${lua_training_sources})
target_compile_definitions(samplepoint_training_lua PUBLIC SPL_TRAINING)
target_include_directories(samplepoint_training_lua SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/uthash")
samplepoint_add_lua_modules(-training samplepoint_training_lua)

# Never built. It tells the linter how to read the parts of engine.c, each by itself.
add_library(samplepoint_lua_parts OBJECT EXCLUDE_FROM_ALL ${lua_engine_parts})
target_link_libraries(samplepoint_lua_parts PRIVATE samplepoint_lua)

include(bench/oracle/ledger/lua.cmake)

# The sampler swapped for the every-Nth-hook rule.
samplepoint_add_lua_module(lua-nth-hook test-modules samplepoint_lua bench/accuracy/nth_hook.c)

samplepoint_add_lua(samplepoint_counted_lua EXCLUDE_FROM_ALL)
target_compile_options(samplepoint_counted_lua PRIVATE ${counts_blocks}
  "-Dluai_makeseed(L)=0"
  "-Dl_randomizePivot()=0")
samplepoint_add_lua_module(lua-work-clock test-modules samplepoint_counted_lua
  tests/wasm/work_clock.c)
target_link_options(lua-work-clock PRIVATE ${counts_bytes} ${plays_bell})
