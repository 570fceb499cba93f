add_executable(program program.c)
target_link_libraries(program PRIVATE samplepoint::core)

# Without the core's library or its flag.
add_executable(unprofiled program.c)
target_include_directories(unprofiled PRIVATE "${PROJECT_SOURCE_DIR}/include")

if(TARGET samplepoint_quickjs)
  add_executable(quickjs_user ../../embedding/quickjs_user.c)
  target_link_libraries(quickjs_user PRIVATE samplepoint::quickjs)
  target_link_options(quickjs_user PRIVATE -Wl,-z,stack-size=65536)

  # Listed so that it is linted. tests/embedding builds and runs it.
  add_executable(quickjs_limits EXCLUDE_FROM_ALL ../../embedding/quickjs_limits.c)
  target_link_libraries(quickjs_limits PRIVATE samplepoint::quickjs)
endif()
