# Finds the source of the releases in the folder releases/.

include("${CMAKE_CURRENT_LIST_DIR}/cache.cmake")
set(samplepoint_releases "${CMAKE_CURRENT_LIST_DIR}/releases")

# Sets release_title, release_url and so on, and release_variable to the user's setting's name.
macro(samplepoint_read_release name)
  file(READ "${samplepoint_releases}/${name}.json" release)
  foreach(field title cacheName landmark fileName url sha256)
    string(JSON release_${field} GET "${release}" ${field})
  endforeach()
  string(TOUPPER "SAMPLEPOINT_${name}_DIR" release_variable)
endmacro()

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

# Unpacks the release's tarball into `destination`, or else says why not.
function(samplepoint_fetch_release destination failure)
  set(scratch "${destination}-scratch")
  file(REMOVE_RECURSE "${scratch}")
  set(tarball "${samplepoint_cache}/supplied/${release_fileName}")

  if(NOT EXISTS "${tarball}")
    if(NOT SAMPLEPOINT_DOWNLOAD)
      set(${failure} "SAMPLEPOINT_DOWNLOAD is off" PARENT_SCOPE)
      return()
    endif()
    message(STATUS "samplepoint: downloading ${release_url}")
    set(tarball "${scratch}/${release_fileName}")
    file(DOWNLOAD "${release_url}" "${tarball}" STATUS status TIMEOUT 120 INACTIVITY_TIMEOUT 15)
    list(POP_FRONT status failed)
    if(failed)
      set(${failure} "the download failed with ${status}" PARENT_SCOPE)
      return()
    endif()
  endif()

  file(SHA256 "${tarball}" actual)
  if(NOT actual STREQUAL release_sha256)
    set(${failure} "${tarball} has SHA-256 ${actual}, not ${release_sha256}" PARENT_SCOPE)
    return()
  endif()
  file(ARCHIVE_EXTRACT INPUT "${tarball}" DESTINATION "${scratch}/unpacked")
  file(GLOB top_folder "${scratch}/unpacked/*")
  file(RENAME "${top_folder}" "${destination}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()

# samplepoint_find_source(lua [SYSTEM_FOLDER...])
#
# Sets SAMPLEPOINT_LUA_DIR, in the caller's scope, to the folder of Lua's .c and .h files. If there
# is none, it is empty and samplepoint_lua_missing tells the user what to do.
function(samplepoint_find_source name)
  samplepoint_read_release(${name})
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
    samplepoint_fetch_release("${fetched}" failure)
    samplepoint_first_source(folder "${fetched}")
  endif()

  set(${release_variable} "${folder}" PARENT_SCOPE)
  if(NOT folder)
    string(CONCAT missing "The source of ${release_title} was not found, and ${failure}. "
                          "Unpack ${release_url} and set ${release_variable} to its folder.")
    set(samplepoint_${name}_missing "${missing}" PARENT_SCOPE)
  endif()
endfunction()
