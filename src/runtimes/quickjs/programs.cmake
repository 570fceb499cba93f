# What surrounds QuickJS in a program of ours. None of it needs Emscripten.

set(quickjs_host_sources console.c context.c inspect.c kinds.c marks.c microtasks.c source.c
  text.c)
list(TRANSFORM quickjs_host_sources PREPEND src/runtimes/quickjs/host/)

add_library(samplepoint_quickjs_command STATIC EXCLUDE_FROM_ALL ${quickjs_host_sources}
  src/runtimes/quickjs/host/command.c
  src/runtimes/quickjs/host/command_timers.c)
target_compile_options(samplepoint_quickjs_command PRIVATE ${samplepoint_warnings})
target_include_directories(samplepoint_quickjs_command PUBLIC src/runtimes/quickjs/host)
target_link_libraries(samplepoint_quickjs_command PUBLIC samplepoint_quickjs)
