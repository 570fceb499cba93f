cmake_minimum_required(VERSION 3.21)
project(crasher LANGUAGES CXX)

add_subdirectory(../../.. samplepoint)

add_library(crasher OBJECT crasher.cpp)
target_link_libraries(crasher PUBLIC samplepoint::core)
target_link_options(crasher INTERFACE
  --no-entry -Werror -lembind -sEXPORTED_RUNTIME_METHODS=cwrap,stackSave,stackRestore)

# Emscripten writes quite different glue for these two.
add_executable(checked)
set_target_properties(checked PROPERTIES SUFFIX .cjs)
target_link_libraries(checked PRIVATE crasher)
target_link_options(checked PRIVATE -O0 -sASSERTIONS)

add_executable(minified)
set_target_properties(minified PROPERTIES SUFFIX .mjs)
target_link_libraries(minified PRIVATE crasher)
target_link_options(minified PRIVATE -Os)
