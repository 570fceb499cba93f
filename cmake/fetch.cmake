# Downloads, checks and unpacks the release that a JSON file describes.
# The npm scripts run it too:
#
#   cmake -Drelease=FILE -Ddestination=FOLDER [-Dtarball=FILE] -P fetch.cmake

include("${CMAKE_CURRENT_LIST_DIR}/cache.cmake")

# Sets release_title, release_url and so on.
macro(samplepoint_read_release path)
  file(READ "${path}" description)
  foreach(field title cacheName landmark fileName url sha256)
    string(JSON release_${field} GET "${description}" ${field})
  endforeach()
endmacro()

# Unpacks the release into `destination`, or else says why not. `tarball` may be empty.
function(samplepoint_fetch_release tarball destination failure)
  set(scratch "${destination}-scratch")
  file(REMOVE_RECURSE "${scratch}")
  if(NOT tarball)
    set(tarball "${samplepoint_cache}/supplied/${release_fileName}")
  endif()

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

if(CMAKE_SCRIPT_MODE_FILE)
  set(SAMPLEPOINT_DOWNLOAD ON)
  samplepoint_read_release("${release}")
  samplepoint_fetch_release("${tarball}" "${destination}" failure)
  if(failure)
    file(REMOVE_RECURSE "${destination}-scratch")
    message("error: ${failure}") # on one line, which a fatal error is not
    message(FATAL_ERROR "${release_title} was not fetched")
  endif()
endif()
