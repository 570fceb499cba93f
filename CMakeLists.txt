cmake_minimum_required(VERSION 3.21)
project(samplepoint LANGUAGES C)

option(SAMPLEPOINT_PERF "Build the profiler in" OFF)
option(SAMPLEPOINT_DOWNLOAD "Download third-party source that is not on this machine" ON)
set(SAMPLEPOINT_UTHASH_DIR "" CACHE PATH "The folder that holds uthash.h")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(samplepoint_warnings -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# For code that runs once a sample or less, where the download matters more than speed.
set(samplepoint_small_code $<$<NOT:$<CONFIG:Debug>>:-Os>)

if(PROJECT_IS_TOP_LEVEL)
  option(SAMPLEPOINT_TESTS "Build the native tests of the core, with sanitizers" OFF)
  if(SAMPLEPOINT_TESTS)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers})
    add_link_options(${sanitizers})
  endif()
else()
  include(cmake/isolate.cmake)
endif()

include(cmake/third_party.cmake)

# Only uthash can be the system's, since the runtimes are patched. An installation takes them all.
if(SAMPLEPOINT_PERF OR PROJECT_IS_TOP_LEVEL)
  samplepoint_find_source(uthash cmake/uthash.json
                          /usr/local/include /usr/include /opt/homebrew/include)
endif()

include(cmake/core.cmake)
include(cmake/runtimes.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
  include(cmake/development.cmake)
endif()
