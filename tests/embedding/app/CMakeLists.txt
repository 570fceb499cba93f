# A C++ project that is as unlike ours as one can fairly be.
cmake_minimum_required(VERSION 3.21)
project(app LANGUAGES CXX)

set(EXCEPTIONS -fwasm-exceptions CACHE STRING "Or -fexceptions")
add_compile_options(${EXCEPTIONS} -Werror -Wall -Wextra -Wconversion -Wold-style-cast)
add_link_options(${EXCEPTIONS})
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
include_directories(decoys)

if(NOT TARGET samplepoint::core)
  add_subdirectory(../../.. samplepoint)
endif()

add_executable(app app.cpp)
set_target_properties(app PROPERTIES SUFFIX .mjs)
target_link_libraries(app PRIVATE samplepoint::lua)
target_link_options(app PRIVATE
  --no-entry
  -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=2MB
  -sEXPORTED_RUNTIME_METHODS=ccall,stackSave,stackRestore)
if(EXCEPTIONS STREQUAL "-fwasm-exceptions")
  # Emscripten would take a minute to build a libc++ for these, and the app needs none.
  target_link_options(app PRIVATE -nostdlibxx -lc++abi -lunwind)
endif()
