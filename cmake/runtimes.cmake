# The runtimes that src/runtimes/runtimes.json lists. The folder of each has:
#
#   release.json    the engine's release, which NAME.patch is applied to
#   library.cmake   makes and publishes samplepoint_NAME, or says why not in samplepoint_NAME_missing
#   programs.cmake  our own modules and commands, which only a checkout builds

include("${CMAKE_CURRENT_LIST_DIR}/patch.cmake")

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

file(READ src/runtimes/runtimes.json runtimes)
string(REGEX MATCHALL "[a-z0-9]+" samplepoint_runtimes "${runtimes}")
set_property(GLOBAL PROPERTY SAMPLEPOINT_RUNTIMES ${samplepoint_runtimes})

foreach(runtime IN LISTS samplepoint_runtimes)
  set(release "src/runtimes/${runtime}/release.json")
  string(TOUPPER "SAMPLEPOINT_${runtime}_DIR" setting)
  set(${setting} "" CACHE PATH "The release in ${release}, unpacked")
  if(NOT samplepoint_FIND_COMPONENTS OR runtime IN_LIST samplepoint_FIND_COMPONENTS)
    samplepoint_find_source(${runtime} ${release})
  else()
    set(samplepoint_${runtime}_missing "The first find_package(samplepoint) must list ${runtime}.")
  endif()

  include(src/runtimes/${runtime}/library.cmake)
  if(samplepoint_${runtime}_missing)
    samplepoint_publish_missing_runtime(${runtime})
  endif()
endforeach()
