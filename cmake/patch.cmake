include_guard(GLOBAL)

# samplepoint_patch(TITLE "Lua 5.4.7" SOURCE folder PATCH file DESTINATION folder)
#
# Copies the .c and .h files that lie directly in SOURCE to DESTINATION, with PATCH applied.
function(samplepoint_patch)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TITLE;SOURCE;PATCH;DESTINATION" "")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_PATCH}")

  file(GLOB originals "${arg_SOURCE}/*.[ch]")
  if(NOT originals)
    message(FATAL_ERROR "${arg_SOURCE} does not hold the source of ${arg_TITLE}")
  endif()
  set(scratch "${arg_DESTINATION}-scratch")
  file(REMOVE_RECURSE "${scratch}")
  file(COPY ${originals} DESTINATION "${scratch}" NO_SOURCE_PERMISSIONS)

  find_program(samplepoint_patch_program patch NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  find_program(samplepoint_git_program git NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(samplepoint_patch_program)
    set(apply "${samplepoint_patch_program}" -p1 --force --fuzz=0 --input "${arg_PATCH}")
  elseif(samplepoint_git_program)
    # The ceiling keeps git from taking the paths as those of an enclosing repository.
    get_filename_component(ceiling "${scratch}" DIRECTORY)
    set(apply "${CMAKE_COMMAND}" -E env "GIT_CEILING_DIRECTORIES=${ceiling}"
              "${samplepoint_git_program}" apply "${arg_PATCH}")
  else()
    message(FATAL_ERROR "Patching ${arg_TITLE} needs patch or git")
  endif()
  execute_process(COMMAND ${apply} WORKING_DIRECTORY "${scratch}" RESULT_VARIABLE failed
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "${arg_SOURCE} is not an unpatched ${arg_TITLE}:\n${output}")
  endif()

  # Copying only what differs leaves the other files built.
  file(GLOB patched "${scratch}/*.[ch]")
  file(MAKE_DIRECTORY "${arg_DESTINATION}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${patched} "${arg_DESTINATION}"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE_RECURSE "${scratch}")
endfunction()
