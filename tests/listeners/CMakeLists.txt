# The listeners' library is built here to be tested and linted. js/listeners/addon.ts builds it for use.
find_package(Threads REQUIRED)
find_path(intel_headers jitprofiling.h)
find_library(intel_library NAMES jitprofiling ittnotify)

file(GLOB library_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/listeners/*.c")
add_library(listeners STATIC ${library_sources} "${PROJECT_SOURCE_DIR}/src/core/platform/bytes.c")
target_compile_definitions(listeners PUBLIC _GNU_SOURCE)
target_compile_options(listeners PRIVATE ${samplepoint_warnings})
target_include_directories(listeners PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                     INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(listeners PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
if(intel_headers AND intel_library)
  target_compile_definitions(listeners PRIVATE SPN_HAS_INTEL_API)
  target_include_directories(listeners SYSTEM PRIVATE "${intel_headers}")
  target_link_libraries(listeners PRIVATE "${intel_library}")
endif()

file(GLOB test_sources CONFIGURE_DEPENDS native/*_test.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(listeners_${name} "${source}")
  target_include_directories(listeners_${name} SYSTEM PRIVATE "${cmocka_headers}")
  target_link_libraries(listeners_${name} PRIVATE listeners "${cmocka_library}")
  add_test(NAME listeners_${name} COMMAND listeners_${name})
endforeach()

add_library(oprofile_agent OBJECT EXCLUDE_FROM_ALL support/oprofile_agent.c)
