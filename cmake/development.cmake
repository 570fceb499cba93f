# What only a checkout builds: our own modules, the examples and the tests.

if(NOT EXISTS "${PROJECT_SOURCE_DIR}/tests")
  return() # an installed package, or npm's
endif()

# The examples are built here too, so that they are linted.
set(samplepoint_DIR "${CMAKE_CURRENT_LIST_DIR}")

if(EMSCRIPTEN AND TARGET samplepoint_lua)
  include(cmake/modules.cmake)
  if(SAMPLEPOINT_PERF)
    include(cmake/test_modules.cmake)
  endif()
  add_subdirectory(examples/embed-lua EXCLUDE_FROM_ALL)
  add_subdirectory(tests/embedding/app EXCLUDE_FROM_ALL)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  if(TARGET samplepoint_quickjs)
    include(cmake/quickjs_host.cmake)
    add_executable(qjs src/runtimes/quickjs/host/command_wasi.c)
    target_link_libraries(qjs PRIVATE samplepoint_quickjs_command)
    target_compile_options(qjs PRIVATE ${samplepoint_warnings})
    # SPQ_LARGE_STACK_LIMIT, and 1 MiB to spare.
    target_link_options(qjs PRIVATE -Wl,-z,stack-size=5242880)
  endif()
  add_subdirectory(examples/embed-interpreter EXCLUDE_FROM_ALL)
  add_subdirectory(tests/runtimes/wasi EXCLUDE_FROM_ALL)
endif()

if(SAMPLEPOINT_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
  add_subdirectory(tests/listeners)
endif()
