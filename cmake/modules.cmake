# The Emscripten modules that the npm package loads.

function(samplepoint_add_module name folder library)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name} PROPERTIES
    SUFFIX .mjs
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  target_compile_options(${name} PRIVATE ${samplepoint_warnings})
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE
    --no-entry
    -sMODULARIZE
    -sEXPORT_ES6
    -sALLOW_MEMORY_GROWTH
    -sWASM_BIGINT
    -sDYNAMIC_EXECUTION=0
    # Or Emscripten would first build its C++ library.
    -sDEFAULT_TO_CXX=0
    # Room for the 4 MB that QuickJS may use, and for Lua's 200 nested C calls in its parser.
    -sSTACK_SIZE=5MB)
  if(SAMPLEPOINT_PERF)
    target_link_libraries(${name} PRIVATE samplepoint_internals)
  endif()
  set_property(TARGET ${name} PROPERTY LINK_DEPENDS
    "${PROJECT_SOURCE_DIR}/src/hosts/emscripten/output.js"
    "${PROJECT_SOURCE_DIR}/src/hosts/emscripten/profiler.js"
    "${PROJECT_SOURCE_DIR}/src/runtimes/lua/host/file_names.js"
    "${PROJECT_SOURCE_DIR}/src/runtimes/lua/host/imports.js"
    "${PROJECT_SOURCE_DIR}/src/runtimes/lua/jit/engine.js"
    "${PROJECT_SOURCE_DIR}/src/runtimes/lua/jit/pgo/guide.js"
    "${PROJECT_SOURCE_DIR}/src/hosts/emscripten/platform.js"
    "${PROJECT_SOURCE_DIR}/src/runtimes/quickjs/host/imports.js")
endfunction()

# Behind the JavaScript API. It holds no Node code, and its files live in memory.
function(samplepoint_link_for_api name language)
  set(exports malloc free ${ARGN})
  list(TRANSFORM exports PREPEND _)
  list(JOIN exports , exports)
  target_sources(${name} PRIVATE src/hosts/emscripten/build_name.c src/hosts/emscripten/output.c)
  if(SAMPLEPOINT_PERF)
    target_sources(${name} PRIVATE src/hosts/emscripten/marshal.c)
  endif()
  target_compile_definitions(${name} PRIVATE BUILD_NAME="${name}")
  target_link_options(${name} PRIVATE
    -sENVIRONMENT=web,worker
    -sEXPORTED_FUNCTIONS=${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8
    -Wl,--wrap=__wasi_fd_write
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/output.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/${language}/host/imports.js")
endfunction()

set(lua_file_names "--post-js=${PROJECT_SOURCE_DIR}/src/runtimes/lua/host/file_names.js")

# Behind createLua.
function(samplepoint_add_api_module name folder lua_library)
  samplepoint_add_module(${name} ${folder} ${lua_library} ${ARGN}
    src/runtimes/lua/host/arrays.c
    src/runtimes/lua/host/handles.c
    src/runtimes/lua/host/state.c
    src/runtimes/lua/host/values.c
    src/runtimes/lua/host/weak.c)
  samplepoint_link_for_api(${name} lua
    lua_close lua_checkstack lua_gettop lua_settop lua_next lua_pushboolean lua_pushinteger
    lua_pushnil lua_pushvalue lua_rawgeti lua_rotate lua_tointegerx lua_tolstring lua_tonumberx
    lua_topointer sp_lua_limit_traceback sp_lua_passed_limit)
  target_link_options(${name} PRIVATE ${lua_file_names})
endfunction()

# Behind createQuickJS.
function(samplepoint_add_quickjs_api_module name folder quickjs_library)
  samplepoint_add_module(${name} ${folder} ${quickjs_library} ${ARGN} ${quickjs_host_sources}
    src/runtimes/quickjs/host/api_handles.c
    src/runtimes/quickjs/host/api_limits.c
    src/runtimes/quickjs/host/api_objects.c
    src/runtimes/quickjs/host/api_programs.c
    src/runtimes/quickjs/host/api_slots.c
    src/runtimes/quickjs/host/api_stack.c)
  samplepoint_link_for_api(${name} quickjs)
endfunction()

# Behind `samplepoint run`: a language's command, on the real file system.
function(samplepoint_add_command_module name library)
  samplepoint_add_module(${name} modules ${library} ${ARGN})
  target_link_options(${name} PRIVATE
    -sENVIRONMENT=node
    -sNODERAWFS
    -sEXPORTED_FUNCTIONS=_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,FS,ERRNO_CODES)
endfunction()

function(samplepoint_add_lua_command name lua_library)
  samplepoint_add_command_module(${name} ${lua_library} src/runtimes/lua/host/command.c)
  # So that native tools can name the interpreter's own functions.
  target_link_options(${name} PRIVATE --profiling-funcs)
  target_link_options(${name} PRIVATE ${lua_file_names})
endfunction()

if(SAMPLEPOINT_PERF)
  set(flavour -perf)
endif()
samplepoint_add_api_module(lua${flavour} modules samplepoint_lua)
samplepoint_add_lua_command(lua-command${flavour} samplepoint_lua)
add_custom_target(modules DEPENDS lua${flavour} lua-command${flavour})

# The perf build with counters and branch records, from which profiles are made.
if(SAMPLEPOINT_PERF)
  set(training_sources
    src/runtimes/lua/jit/emit/watching.c
    src/runtimes/lua/jit/pgo/branch_records.c
    src/runtimes/lua/jit/pgo/counters.c
    src/runtimes/lua/jit/pgo/watched.c)
  set_source_files_properties(${training_sources} PROPERTIES
                              COMPILE_OPTIONS "${samplepoint_warnings}")
  samplepoint_add_lua(samplepoint_training_lua EXCLUDE_FROM_ALL ${training_sources})
  target_compile_definitions(samplepoint_training_lua PUBLIC SPL_TRAINING)
  samplepoint_add_api_module(lua-training modules samplepoint_training_lua)
  samplepoint_add_lua_command(lua-command-training samplepoint_training_lua)
  add_dependencies(modules lua-training lua-command-training)
endif()

if(TARGET samplepoint_quickjs)
  include(cmake/quickjs_host.cmake)
  samplepoint_add_quickjs_api_module(quickjs${flavour} modules samplepoint_quickjs)
  samplepoint_add_command_module(quickjs-command${flavour} samplepoint_quickjs_command
    src/runtimes/quickjs/host/command_emscripten.c)
  target_link_options(quickjs-command${flavour} PRIVATE
    -Wl,--wrap=nanosleep
    "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/quickjs/host/imports.js")
  add_dependencies(modules quickjs${flavour} quickjs-command${flavour})
endif()
