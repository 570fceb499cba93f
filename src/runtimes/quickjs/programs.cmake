# Our own modules around QuickJS, and its command for WASI.

if(NOT EMSCRIPTEN AND NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  return()
endif()

set(quickjs_host_sources console.c context.c inspect.c kinds.c marks.c microtasks.c source.c
  text.c)
list(TRANSFORM quickjs_host_sources PREPEND src/runtimes/quickjs/host/)

add_library(samplepoint_quickjs_command STATIC EXCLUDE_FROM_ALL ${quickjs_host_sources}
  src/runtimes/quickjs/host/command.c
  src/runtimes/quickjs/host/command_timers.c)
target_compile_options(samplepoint_quickjs_command PRIVATE ${samplepoint_warnings})
target_include_directories(samplepoint_quickjs_command PUBLIC src/runtimes/quickjs/host)
target_link_libraries(samplepoint_quickjs_command PUBLIC samplepoint_quickjs)

if(NOT EMSCRIPTEN)
  add_executable(qjs src/runtimes/quickjs/host/command_wasi.c)
  target_link_libraries(qjs PRIVATE samplepoint_quickjs_command)
  target_compile_options(qjs PRIVATE ${samplepoint_warnings})
  # SPQ_LARGE_STACK_LIMIT, and 1 MiB to spare.
  target_link_options(qjs PRIVATE -Wl,-z,stack-size=5242880)
  return()
endif()

# Behind createQuickJS.
file(GLOB quickjs_api_sources CONFIGURE_DEPENDS src/runtimes/quickjs/host/api_*.c)
function(samplepoint_add_quickjs_module name folder library)
  samplepoint_add_module(${name} ${folder} ${library} ${ARGN} ${quickjs_host_sources}
    ${quickjs_api_sources})
  samplepoint_link_for_api(${name} quickjs)
endfunction()

samplepoint_add_quickjs_module(quickjs${flavour} modules samplepoint_quickjs)
samplepoint_add_command_module(quickjs-command${flavour} samplepoint_quickjs_command
  src/runtimes/quickjs/host/command_emscripten.c)
target_link_options(quickjs-command${flavour} PRIVATE
  -Wl,--wrap=nanosleep
  "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/quickjs/host/imports.js")

include(src/runtimes/quickjs/variant/module.cmake)

if(SAMPLEPOINT_PERF)
  include(bench/oracle/ledger/quickjs.cmake)

  # Less optimisation builds sooner, and the clock does not mind.
  samplepoint_add_quickjs(samplepoint_counted_quickjs EXCLUDE_FROM_ALL)
  target_compile_options(samplepoint_counted_quickjs PRIVATE ${counts_blocks} -O1
    "-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/wasm/uncounted.txt")
  samplepoint_add_quickjs_module(quickjs-work-clock test-modules samplepoint_counted_quickjs
    tests/wasm/quickjs_embedder.c
    tests/wasm/work_clock.c)
  target_link_options(quickjs-work-clock PRIVATE ${counts_bytes} ${plays_bell}
    -Wl,--wrap=clock_gettime -O2)
endif()
