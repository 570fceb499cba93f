# What other projects link. The targets are imported, so that a project can export a library that
# uses them, and so that its warnings spare our headers.

add_library(samplepoint::core INTERFACE IMPORTED GLOBAL)
target_link_libraries(samplepoint::core INTERFACE samplepoint_core)
target_include_directories(samplepoint::core INTERFACE "${PROJECT_SOURCE_DIR}/include")
if(EMSCRIPTEN AND SAMPLEPOINT_PERF)
  target_link_options(samplepoint::core INTERFACE
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/crashes.js" -Wl,--undefined=sp_js_crashed)
endif()

# Gives the library, the flags that it cannot work without, and of its headers only those listed.
function(samplepoint_publish_runtime name)
  set(library samplepoint_${name})
  set(headers "${PROJECT_BINARY_DIR}/${name}-include")
  foreach(header IN LISTS ARGN)
    get_filename_component(file_name "${header}" NAME)
    configure_file("${header}" "${headers}/${file_name}" COPYONLY)
  endforeach()
  set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)

  add_library(samplepoint::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(samplepoint::${name} INTERFACE "${headers}")
  target_link_libraries(samplepoint::${name} INTERFACE "$<LINK_ONLY:${library}>" samplepoint::core)
  target_link_options(samplepoint::${name} INTERFACE
    "$<TARGET_PROPERTY:${library},INTERFACE_LINK_OPTIONS>")
endfunction()

# A runtime that cannot be built stops only the builds that use it.
function(samplepoint_publish_missing_runtime name)
  add_custom_target(samplepoint_${name}_missing
    COMMAND "${CMAKE_COMMAND}" -E echo "error: samplepoint::${name}: ${samplepoint_${name}_missing}"
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  add_library(samplepoint::${name} INTERFACE IMPORTED GLOBAL)
  add_dependencies(samplepoint::${name} samplepoint_${name}_missing)
  set_target_properties(samplepoint::${name} PROPERTIES
                        SAMPLEPOINT_PROBLEM "${samplepoint_${name}_missing}")
endfunction()

if(TARGET samplepoint_lua)
  set(lua_headers lua.h luaconf.h lualib.h lauxlib.h lua.hpp)
  list(TRANSFORM lua_headers PREPEND "${SAMPLEPOINT_LUA_DIR}/")
  samplepoint_publish_runtime(lua ${lua_headers})
  # One module cannot mix two ways to unwind.
  target_compile_options(samplepoint::lua INTERFACE ${lua_unwinding})
else()
  samplepoint_publish_missing_runtime(lua)
endif()

if(TARGET samplepoint_quickjs)
  samplepoint_publish_runtime(quickjs "${PROJECT_BINARY_DIR}/quickjs/quickjs.h")
  target_link_libraries(samplepoint::quickjs INTERFACE m)
  if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
    # No limit until the user sets one, since QuickJS's 1 MiB says nothing about their stack.
    target_compile_definitions(samplepoint_quickjs PRIVATE JS_DEFAULT_STACK_SIZE=0)
  endif()
else()
  samplepoint_publish_missing_runtime(quickjs)
endif()
