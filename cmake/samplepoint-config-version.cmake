# A release keeps all that earlier ones made public, so it serves a request for any of them.

file(READ "${CMAKE_CURRENT_LIST_DIR}/../package.json" manifest)
string(JSON PACKAGE_VERSION GET "${manifest}" version)

if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
