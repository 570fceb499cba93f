cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(samplepoint REQUIRED COMPONENTS lua)

add_executable(game game.c)
target_link_libraries(game PRIVATE samplepoint::lua)

set_target_properties(game PROPERTIES
  SUFFIX .mjs
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/game.lua")
target_link_options(game PRIVATE
  --no-entry
  -sALLOW_MEMORY_GROWTH
  # Lua nests up to 200 C calls, which Emscripten's 64 KiB do not hold.
  -sSTACK_SIZE=2MB
  "--embed-file=${CMAKE_CURRENT_SOURCE_DIR}/game.lua@game.lua")

configure_file(index.html index.html COPYONLY)
configure_file(page.js page.js COPYONLY)
