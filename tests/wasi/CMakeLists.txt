add_executable(program program.c)
target_link_libraries(program PRIVATE samplepoint::core)

# Without the core's library or its flag.
add_executable(unprofiled program.c)
target_include_directories(unprofiled PRIVATE "${PROJECT_SOURCE_DIR}/include")

# Its test builds it natively and elsewhere. Here it is only linted.
if(TARGET samplepoint_quickjs)
  add_executable(quickjs_user ../embedding/quickjs_user.c)
  target_link_libraries(quickjs_user PRIVATE samplepoint::quickjs)
endif()
