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
target_include_directories(samplepoint_internals INTERFACE include src)
target_include_directories(samplepoint_internals SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/uthash")
target_compile_options(samplepoint_internals INTERFACE ${samplepoint_warnings})

add_library(samplepoint_core STATIC
  src/diagnostics/arguments.c
  src/diagnostics/message.c
  src/diagnostics/server.c
  src/diagnostics/tracing.c
  src/eventpipe/bytes.c
  src/eventpipe/clock.c
  src/eventpipe/event.c
  src/eventpipe/event_queue.c
  src/eventpipe/framing.c
  src/eventpipe/nettrace.c
  src/eventpipe/providers.c
  src/eventpipe/session.c
  src/sampler/app_counters.c
  src/sampler/callspec.c
  src/sampler/counters.c
  src/sampler/deadlines.c
  src/sampler/heap.c
  src/sampler/instances.c
  src/sampler/labels.c
  src/sampler/lmf.c
  src/sampler/marks.c
  src/sampler/methods.c
  src/sampler/pacing.c
  src/sampler/parked.c
  src/sampler/pinned.c
  src/sampler/polling.c
  src/sampler/profile_events.c
  src/sampler/recorder.c
  src/sampler/recording.c
  src/sampler/sampler.c
  src/sampler/scopes.c
  src/sampler/segments.c
  src/sampler/source_hash.c
  src/sampler/stacks.c
  src/sampler/symbols.c
  src/sampler/text.c
  src/sampler/walk.c
  src/sampler/warnings.c)
target_link_libraries(samplepoint_core PRIVATE samplepoint_internals)
target_include_directories(samplepoint_core PUBLIC include)
target_compile_definitions(samplepoint_core PUBLIC SAMPLEPOINT_PERF)

if(EMSCRIPTEN)
  target_sources(samplepoint_core PRIVATE
    src/js/crashes.c
    src/js/diagnostics.c
    src/js/profiler.c
    src/js/timed_io.c
    src/platform/emscripten.c)
  target_compile_options(samplepoint_core PRIVATE ${samplepoint_small_code})
  target_link_options(samplepoint_core INTERFACE
    "--js-library=${PROJECT_SOURCE_DIR}/src/platform/emscripten.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/js/profiler.js"
    # Nothing in C calls the exports that `attach` needs.
    -Wl,--undefined=sp_js_start,--undefined=sp_js_connect
    -Wl,--wrap=__stdio_read,--wrap=__stdio_write)
elseif(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  target_sources(samplepoint_core PRIVATE
    src/platform/wasi.c
    src/wasi/settings.c
    src/wasi/startup.c
    src/wasi/timed_io.c
    src/wasi/trace_file.c)
  target_compile_definitions(samplepoint_core PRIVATE _WASI_EMULATED_GETPID)
  target_link_libraries(samplepoint_core PRIVATE wasi-emulated-getpid)
  target_link_options(samplepoint_core INTERFACE
    # The export also brings in the constructor that starts the recording.
    -Wl,--export=spi_wasi_control,--export-table
    -Wl,--wrap=abort,--wrap=__wasi_poll_oneoff
    -Wl,--wrap=__wasi_fd_read,--wrap=__wasi_fd_pread
    -Wl,--wrap=__wasi_fd_write,--wrap=__wasi_fd_pwrite)
else()
  target_sources(samplepoint_core PRIVATE src/platform/posix.c)
endif()
