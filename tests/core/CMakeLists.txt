find_path(cmocka_headers cmocka.h REQUIRED)
find_library(cmocka_library cmocka REQUIRED)

# Objects, so that the linker meets the fake clock before it looks for one in the core's archive.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(core_test_support OBJECT ${support_sources})
target_include_directories(core_test_support PUBLIC .)
target_include_directories(core_test_support SYSTEM PUBLIC "${cmocka_headers}")
target_link_libraries(core_test_support PUBLIC
  samplepoint_core samplepoint_internals "${cmocka_library}" m)
target_link_options(core_test_support INTERFACE -Wl,--wrap=malloc,--wrap=calloc)

file(GLOB test_sources CONFIGURE_DEPENDS
  diagnostics/*_test.c eventpipe/*_test.c sampler/*_test.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE core_test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
