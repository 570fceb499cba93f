# The core as a module of its own, which attachPyodide loads beside a stock Pyodide.

if(NOT EMSCRIPTEN OR NOT SAMPLEPOINT_PERF)
  return()
endif()

samplepoint_add_module(python-perf modules samplepoint_core
  src/hosts/emscripten/build_name.c
  src/runtimes/python/adapter.c
  src/runtimes/python/pace.c
  src/runtimes/python/tick_times.c
  src/runtimes/python/vigilance.c)
# Times are never NaN, and this makes fmin and fmax single instructions.
set_source_files_properties(src/runtimes/python/pace.c src/runtimes/python/tick_times.c
  PROPERTIES COMPILE_OPTIONS "-fno-honor-nans;-fno-signed-zeros")
target_compile_definitions(python-perf PRIVATE BUILD_NAME="python-perf")
target_link_options(python-perf PRIVATE
  -sENVIRONMENT=web,worker
  -sFILESYSTEM=0
  -sSTACK_SIZE=256KB
  -sINITIAL_MEMORY=2MB
  -sEXPORTED_FUNCTIONS=_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=HEAPU8
  -Wl,--wrap=spi_platform_now_ms,--wrap=spi_sampler_update_sessions
  "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/python/imports.js")

# Its test builds this as a side module. It is here so that it is linted.
add_library(python_test_extension OBJECT EXCLUDE_FROM_ALL tests/runtimes/python/support/extension.c)
