# Finds the source of the releases that we build on.

include("${CMAKE_CURRENT_LIST_DIR}/fetch.cmake")

# The first of the folders, or of their src folders, that holds the release's source.
function(samplepoint_first_source result)
  foreach(root IN LISTS ARGN)
    foreach(folder "${root}" "${root}/src")
      if(EXISTS "${folder}/${release_landmark}")
        set(${result} "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# samplepoint_find_source(lua RELEASE_FILE [SYSTEM_FOLDER...])
#
# Sets SAMPLEPOINT_LUA_DIR, in the caller's scope, to the folder of Lua's .c and .h files. If there
# is none, it is empty and samplepoint_lua_missing tells the user what to do.
function(samplepoint_find_source name release)
  samplepoint_read_release("${release}")
  string(TOUPPER "SAMPLEPOINT_${name}_DIR" release_variable)
  set(chosen "${${release_variable}}")
  set(fetched "${PROJECT_BINARY_DIR}/third-party/${name}")

  if(chosen)
    samplepoint_first_source(folder "${chosen}")
    if(NOT folder)
      message(FATAL_ERROR "${release_variable} (${chosen}) holds no ${release_landmark}")
    endif()
  else()
    samplepoint_first_source(folder "${PROJECT_SOURCE_DIR}/third-party/${name}" "${fetched}"
                             "${samplepoint_cache}/${release_cacheName}" ${ARGN})
  endif()
  if(NOT folder)
    samplepoint_fetch_release("" "${fetched}" failure)
    samplepoint_first_source(folder "${fetched}")
  endif()

  set(${release_variable} "${folder}" PARENT_SCOPE)
  if(NOT folder)
    string(CONCAT missing "The source of ${release_title} was not found, and ${failure}. "
                          "Unpack ${release_url} and set ${release_variable} to its folder.")
    set(samplepoint_${name}_missing "${missing}" PARENT_SCOPE)
  endif()
endfunction()
