# quickjs-ng with our hooks and its adapter.

if(samplepoint_quickjs_missing)
  return()
endif()

samplepoint_patch(quickjs)

# engine.c includes quickjs.c.
set(quickjs_sources dtoa.c libregexp.c libunicode.c)
list(TRANSFORM quickjs_sources PREPEND "${quickjs_patched}/")
set_source_files_properties(${quickjs_sources} PROPERTIES COMPILE_OPTIONS -w)
set(engine_options ${samplepoint_warnings})
if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
  # At -O3 a call in the interpreter can take four times as much of the WebAssembly engine's stack,
  # and is no faster.
  list(APPEND engine_options ${samplepoint_small_code})
endif()
set_source_files_properties(src/runtimes/quickjs/engine.c PROPERTIES COMPILE_OPTIONS "${engine_options}")

function(samplepoint_add_quickjs target)
  add_library(${target} STATIC ${ARGN} src/runtimes/quickjs/engine.c ${quickjs_sources})
  target_include_directories(${target} SYSTEM PUBLIC "${quickjs_patched}")
  target_include_directories(${target} PUBLIC src/runtimes/quickjs)
  target_compile_definitions(${target} PRIVATE
    _GNU_SOURCE
    # QuickJS's name for "no threads, and a switch in place of computed gotos".
    EMSCRIPTEN=1)
  target_compile_options(${target} PRIVATE
    -fwrapv
    -funsigned-char
    "SHELL:-include \"${PROJECT_SOURCE_DIR}/src/runtimes/quickjs/hooks/hooks.h\"")
  target_link_libraries(${target} PUBLIC samplepoint_core)

  # Limits need the clock, which only the perf build's core has.
  if(NOT SAMPLEPOINT_PERF)
    if(EMSCRIPTEN)
      target_sources(${target} PRIVATE src/hosts/emscripten/platform.c)
      target_link_options(${target} INTERFACE
        "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/platform.js")
    elseif(CMAKE_SYSTEM_NAME STREQUAL "WASI")
      target_sources(${target} PRIVATE src/hosts/wasi/platform.c)
    else()
      target_sources(${target} PRIVATE src/core/platform/posix.c)
    endif()
  endif()
endfunction()

samplepoint_add_quickjs(samplepoint_quickjs)

samplepoint_publish_runtime(quickjs "${quickjs_patched}/quickjs.h")
target_link_libraries(samplepoint::quickjs INTERFACE m)
if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
  # No limit until the user sets one, since QuickJS's 1 MiB says nothing about their stack.
  target_compile_definitions(samplepoint_quickjs PRIVATE JS_DEFAULT_STACK_SIZE=0)
endif()
