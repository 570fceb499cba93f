# Lua 5.4.7 with our hooks. The patch is applied to a copy in the build folder.

set(lua_patch "${PROJECT_SOURCE_DIR}/src/lua/lua-5.4.7.patch")
set(lua_patched "${PROJECT_BINARY_DIR}/lua")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${lua_patch}")

function(samplepoint_patch_lua)
  if(NOT EXISTS "${SAMPLEPOINT_LUA_DIR}/src/lvm.c")
    message(FATAL_ERROR "SAMPLEPOINT_LUA_DIR (${SAMPLEPOINT_LUA_DIR}) holds no src/lvm.c")
  endif()
  set(scratch "${PROJECT_BINARY_DIR}/lua-scratch")
  file(REMOVE_RECURSE "${scratch}")
  file(COPY "${SAMPLEPOINT_LUA_DIR}/src/" DESTINATION "${scratch}" NO_SOURCE_PERMISSIONS
       FILES_MATCHING PATTERN "*.[ch]")

  find_program(patch_program patch NO_CACHE)
  find_program(git_program git NO_CACHE)
  if(patch_program)
    set(apply "${patch_program}" -p1 --force --fuzz=0 --input "${lua_patch}")
  elseif(git_program)
    # The ceiling keeps git from taking the paths as those of an enclosing repository.
    set(apply "${CMAKE_COMMAND}" -E env "GIT_CEILING_DIRECTORIES=${PROJECT_BINARY_DIR}"
              "${git_program}" apply "${lua_patch}")
  else()
    message(FATAL_ERROR "Patching Lua needs patch or git")
  endif()
  execute_process(COMMAND ${apply} WORKING_DIRECTORY "${scratch}" RESULT_VARIABLE failed
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "${SAMPLEPOINT_LUA_DIR} is not an unpatched Lua 5.4.7:\n${output}")
  endif()

  # Copying only what differs leaves the other files built.
  file(GLOB patched_files "${scratch}/*.[ch]")
  file(MAKE_DIRECTORY "${lua_patched}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${patched_files} "${lua_patched}"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE_RECURSE "${scratch}")
endfunction()
samplepoint_patch_lua()

file(GLOB lua_sources "${lua_patched}/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")

set(lua_adapter_sources
  src/lua/functions.c
  src/lua/names.c
  src/lua/system.c
  src/lua/tick.c
  src/lua/jiterp/code.c
  src/lua/jiterp/compile.c
  src/lua/jiterp/dispatch.c
  src/lua/jiterp/emit.c
  src/lua/jiterp/emit_calls.c
  src/lua/jiterp/emit_control.c
  src/lua/jiterp/emit_loops.c
  src/lua/jiterp/emit_operators.c
  src/lua/jiterp/emit_tables.c
  src/lua/jiterp/emit_tests.c
  src/lua/jiterp/emitter.c
  src/lua/jiterp/flow.c
  src/lua/jiterp/helpers_calls.c
  src/lua/jiterp/helpers_frames.c
  src/lua/jiterp/helpers_operators.c
  src/lua/jiterp/helpers_tables.c
  src/lua/jiterp/module.c
  src/lua/jiterp/tiering.c
  src/lua/jiterp/wasm.c)
if(SAMPLEPOINT_PERF)
  list(APPEND lua_adapter_sources
    src/lua/builtins.c
    src/lua/frames.c
    src/lua/jiterp/debug_info.c
    src/lua/metering.c)
endif()
set_source_files_properties(${lua_adapter_sources} PROPERTIES
                            COMPILE_OPTIONS "${samplepoint_warnings}")

function(samplepoint_add_lua target)
  add_library(${target} STATIC ${ARGN} ${lua_sources} ${lua_adapter_sources})
  target_include_directories(${target} SYSTEM PUBLIC "${lua_patched}")
  target_include_directories(${target} PUBLIC src/lua)
  target_compile_definitions(${target} PUBLIC LUA_COMPAT_5_3 LUA_USE_POSIX)
  if(SAMPLEPOINT_PERF)
    target_link_libraries(${target} PUBLIC samplepoint_core)
  endif()
  target_compile_options(${target} PUBLIC -sSUPPORT_LONGJMP=wasm)
  target_link_options(${target} PUBLIC
    -sSUPPORT_LONGJMP=wasm
    -sALLOW_TABLE_GROWTH
    "--js-library=${PROJECT_SOURCE_DIR}/src/lua/jiterp/engine.js")
endfunction()

samplepoint_add_lua(samplepoint_lua)
