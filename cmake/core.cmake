# The profiler itself: eventpipe, sampler, diagnostics and platform.

if(NOT SAMPLEPOINT_PERF)
  # The headers are all there is: their functions are empty and inline.
  add_library(samplepoint_core INTERFACE)
  target_include_directories(samplepoint_core INTERFACE include)
  return()
endif()

if(samplepoint_uthash_missing)
  message(FATAL_ERROR "${samplepoint_uthash_missing}")
endif()
# A copy, because the header's own folder may hold a native C library that wasm must not see.
configure_file("${SAMPLEPOINT_UTHASH_DIR}/uthash.h" uthash/uthash.h COPYONLY)

# What code needs to use the core's private headers.
add_library(samplepoint_internals INTERFACE)
target_include_directories(samplepoint_internals INTERFACE include src/core)
target_include_directories(samplepoint_internals SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/uthash")
target_compile_options(samplepoint_internals INTERFACE ${samplepoint_warnings})

add_library(samplepoint_core STATIC
  src/core/diagnostics/arguments.c
  src/core/diagnostics/message.c
  src/core/diagnostics/server.c
  src/core/diagnostics/tracing.c
  src/core/eventpipe/bytes.c
  src/core/eventpipe/clock.c
  src/core/eventpipe/event.c
  src/core/eventpipe/event_queue.c
  src/core/eventpipe/framing.c
  src/core/eventpipe/nettrace.c
  src/core/eventpipe/providers.c
  src/core/eventpipe/session.c
  src/core/sampler/app_counters.c
  src/core/sampler/callspec.c
  src/core/sampler/counters.c
  src/core/sampler/deadlines.c
  src/core/sampler/heap.c
  src/core/sampler/instances.c
  src/core/sampler/labels.c
  src/core/sampler/lmf.c
  src/core/sampler/marks.c
  src/core/sampler/methods.c
  src/core/sampler/pacing.c
  src/core/sampler/parked.c
  src/core/sampler/pinned.c
  src/core/sampler/polling.c
  src/core/sampler/profile_events.c
  src/core/sampler/recorder.c
  src/core/sampler/recording.c
  src/core/sampler/sampler.c
  src/core/sampler/scopes.c
  src/core/sampler/segments.c
  src/core/sampler/source_hash.c
  src/core/sampler/stacks.c
  src/core/sampler/symbols.c
  src/core/sampler/text.c
  src/core/sampler/walk.c
  src/core/sampler/warnings.c)
target_link_libraries(samplepoint_core PRIVATE samplepoint_internals)
target_include_directories(samplepoint_core PUBLIC include)
target_compile_definitions(samplepoint_core PUBLIC SAMPLEPOINT_PERF)

if(EMSCRIPTEN)
  target_sources(samplepoint_core PRIVATE
    src/hosts/emscripten/crashes.c
    src/hosts/emscripten/diagnostics.c
    src/hosts/emscripten/profiler.c
    src/hosts/emscripten/timed_io.c
    src/hosts/emscripten/platform.c)
  target_compile_options(samplepoint_core PRIVATE ${samplepoint_small_code})
  target_link_options(samplepoint_core INTERFACE
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/platform.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/profiler.js"
    # Nothing in C calls the exports that `attach` needs.
    -Wl,--undefined=sp_js_start,--undefined=sp_js_connect
    -Wl,--wrap=__stdio_read,--wrap=__stdio_write)
elseif(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  target_sources(samplepoint_core PRIVATE
    src/hosts/wasi/platform.c
    src/hosts/wasi/settings.c
    src/hosts/wasi/startup.c
    src/hosts/wasi/timed_io.c
    src/hosts/wasi/trace_file.c)
  target_compile_definitions(samplepoint_core PRIVATE _WASI_EMULATED_GETPID)
  target_link_libraries(samplepoint_core PRIVATE wasi-emulated-getpid)
  target_link_options(samplepoint_core INTERFACE
    # The export also brings in the constructor that starts the recording.
    -Wl,--export=spi_wasi_control,--export-table
    -Wl,--wrap=abort,--wrap=__wasi_poll_oneoff
    -Wl,--wrap=__wasi_fd_read,--wrap=__wasi_fd_pread
    -Wl,--wrap=__wasi_fd_write,--wrap=__wasi_fd_pwrite)
else()
  target_sources(samplepoint_core PRIVATE src/core/platform/posix.c)
endif()
