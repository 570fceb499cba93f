# The package is source, which its user's build compiles. So one installation serves every
# toolchain, and the user's own SAMPLEPOINT_PERF decides.

set(package_folder share/samplepoint)
install(FILES CMakeLists.txt package.json LICENSE THIRD-PARTY-NOTICES.md
        DESTINATION ${package_folder})
install(DIRECTORY cmake include src DESTINATION ${package_folder})

# With these beside it, the package needs neither the cache nor the network.
foreach(name IN LISTS samplepoint_runtimes)
  string(TOUPPER "SAMPLEPOINT_${name}_DIR" variable)
  if(${variable})
    file(GLOB files "${${variable}}/*.[ch]" "${${variable}}/*.hpp" "${${variable}}/LICENSE")
    install(FILES ${files} DESTINATION ${package_folder}/third-party/${name})
  endif()
endforeach()
if(SAMPLEPOINT_UTHASH_DIR)
  install(FILES "${SAMPLEPOINT_UTHASH_DIR}/uthash.h"
          DESTINATION ${package_folder}/third-party/uthash)
endif()
