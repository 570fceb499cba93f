# Behind samplepoint/wasmoon: Lua's whole C API, and the parts of Emscripten that wasmoon uses.

set(lua_c_api)
foreach(header lua.h lauxlib.h lualib.h)
  file(STRINGS "${SAMPLEPOINT_LUA_DIR}/${header}" declarations REGEX "^LUA[A-Z]*_API ")
  string(REGEX MATCHALL "\\(lua[A-Za-z0-9_]+\\)|luaL_[a-z]+ \\(" names "${declarations}")
  list(TRANSFORM names REPLACE "[() ]" "")
  list(APPEND lua_c_api ${names})
endforeach()
list(REMOVE_ITEM lua_c_api lua_close) # see entries.c

set(wasmoon_methods ENV FS addFunction ccall getValue lengthBytesUTF8 removeFunction setValue
  stringToNewUTF8 stringToUTF8
  HEAP8 HEAP16 HEAP32 HEAP64 HEAPU8 HEAPU16 HEAPU32 HEAPU64 HEAPF32 HEAPF64)
list(JOIN wasmoon_methods , wasmoon_methods)

set(wasmoon_module lua-wasmoon${flavour})
samplepoint_add_module(${wasmoon_module} modules samplepoint_lua
  "${CMAKE_CURRENT_LIST_DIR}/call_lines.c"
  "${CMAKE_CURRENT_LIST_DIR}/entries.c")
if(SAMPLEPOINT_PERF)
  target_sources(${wasmoon_module} PRIVATE "${CMAKE_CURRENT_LIST_DIR}/names.c")
endif()
samplepoint_link_for_api(${wasmoon_module} lua realloc ${lua_c_api})
target_link_options(${wasmoon_module} PRIVATE
  ${lua_file_names}
  -sFORCE_FILESYSTEM
  -sEXPORTED_RUNTIME_METHODS=${wasmoon_methods}
  -Wl,--wrap=lua_close
  "--js-library=${CMAKE_CURRENT_LIST_DIR}/imports.js")
