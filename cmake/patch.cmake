# samplepoint_patch(lua)
#
# Copies the .c and .h files that lie directly in SAMPLEPOINT_LUA_DIR to the build folder, applies
# the runtime's patch, and sets lua_patched to that copy.
function(samplepoint_patch name)
  samplepoint_read_release("src/runtimes/${name}/release.json")
  string(TOUPPER "SAMPLEPOINT_${name}_DIR" setting)
  set(source "${${setting}}")
  set(patch "${PROJECT_SOURCE_DIR}/src/runtimes/${name}/${name}.patch")
  set(destination "${PROJECT_BINARY_DIR}/${name}")
  set(${name}_patched "${destination}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${patch}")

  file(GLOB originals "${source}/*.[ch]")
  if(NOT originals)
    message(FATAL_ERROR "${source} does not hold the source of ${release_title}")
  endif()
  set(scratch "${destination}-scratch")
  file(REMOVE_RECURSE "${scratch}")
  file(COPY ${originals} DESTINATION "${scratch}" NO_SOURCE_PERMISSIONS)

  find_program(samplepoint_patch_program patch NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  find_program(samplepoint_git_program git NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(samplepoint_patch_program)
    set(apply "${samplepoint_patch_program}" -p1 --force --fuzz=0 --input "${patch}")
  elseif(samplepoint_git_program)
    # The ceiling keeps git from taking the paths as those of an enclosing repository.
    get_filename_component(ceiling "${scratch}" DIRECTORY)
    set(apply "${CMAKE_COMMAND}" -E env "GIT_CEILING_DIRECTORIES=${ceiling}"
              "${samplepoint_git_program}" apply "${patch}")
  else()
    message(FATAL_ERROR "Patching ${release_title} needs patch or git")
  endif()
  execute_process(COMMAND ${apply} WORKING_DIRECTORY "${scratch}" RESULT_VARIABLE failed
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "${source} is not an unpatched ${release_title}:\n${output}")
  endif()

  # Copying only what differs leaves the other files built.
  file(GLOB patched "${scratch}/*.[ch]")
  file(MAKE_DIRECTORY "${destination}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${patched} "${destination}"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE_RECURSE "${scratch}")
endfunction()
