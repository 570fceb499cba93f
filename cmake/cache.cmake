# Sets samplepoint_cache to where the npm scripts keep downloads, as js/listeners/cache.ts does.

if(NOT "$ENV{SAMPLEPOINT_CACHE}" STREQUAL "")
  set(samplepoint_cache "$ENV{SAMPLEPOINT_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(samplepoint_cache "$ENV{XDG_CACHE_HOME}/samplepoint")
else()
  set(samplepoint_cache "$ENV{HOME}/.cache/samplepoint")
endif()
