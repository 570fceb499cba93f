# What the runtimes make their Emscripten modules with. The npm package loads those of the target
# `modules`, and only tests and benchmarks those of `test_modules`.

add_custom_target(modules)
add_custom_target(test_modules)
if(SAMPLEPOINT_PERF)
  set(flavour -perf)
endif()
file(GLOB_RECURSE javascript_libraries src/*.js)

# For a runtime whose clock counts the basic blocks that it runs, so that tests need no real time.
set(counts_blocks -fsanitize-coverage=trace-pc-guard,no-prune -fno-builtin)
set(counts_bytes -Wl,--wrap=memchr,--wrap=memcmp,--wrap=memcpy,--wrap=memmove)
set(plays_bell -Wl,--wrap=spi_platform_start_bell)

# `folder` is modules or test-modules.
function(samplepoint_add_module name folder library)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name} PROPERTIES
    SUFFIX .mjs
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  target_compile_options(${name} PRIVATE ${samplepoint_warnings})
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE
    --no-entry
    -sMODULARIZE
    -sEXPORT_ES6
    -sALLOW_MEMORY_GROWTH
    -sWASM_BIGINT
    -sDYNAMIC_EXECUTION=0
    # Or Emscripten would first build its C++ library.
    -sDEFAULT_TO_CXX=0
    # Room for the 4 MB that QuickJS may use, and for Lua's 200 nested C calls in its parser.
    -sSTACK_SIZE=5MB)
  if(SAMPLEPOINT_PERF)
    target_link_libraries(${name} PRIVATE samplepoint_internals)
  endif()
  set_property(TARGET ${name} PROPERTY LINK_DEPENDS ${javascript_libraries})
  string(REPLACE - _ group ${folder})
  add_dependencies(${group} ${name})
endfunction()

# Behind the JavaScript API. It holds no Node code, and its files live in memory.
function(samplepoint_link_for_api name language)
  set(exports malloc free ${ARGN})
  list(TRANSFORM exports PREPEND _)
  list(JOIN exports , exports)
  target_sources(${name} PRIVATE src/hosts/emscripten/build_name.c src/hosts/emscripten/output.c)
  if(SAMPLEPOINT_PERF)
    target_sources(${name} PRIVATE src/hosts/emscripten/marshal.c)
  endif()
  target_compile_definitions(${name} PRIVATE BUILD_NAME="${name}")
  target_link_options(${name} PRIVATE
    -sENVIRONMENT=web,worker
    -sEXPORTED_FUNCTIONS=${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8
    -Wl,--wrap=__wasi_fd_write
    "--js-library=${PROJECT_SOURCE_DIR}/src/hosts/emscripten/output.js"
    "--js-library=${PROJECT_SOURCE_DIR}/src/runtimes/${language}/host/imports.js")
endfunction()

# Behind `samplepoint run`: a language's command, on the real file system.
function(samplepoint_add_command_module name library)
  samplepoint_add_module(${name} modules ${library} ${ARGN})
  set(exports _malloc,_free)
  if(SAMPLEPOINT_PERF)
    string(APPEND exports ,_spi_lmf_head,_sp_fuel) # for bench/oracle to read
  endif()
  target_link_options(${name} PRIVATE
    -sENVIRONMENT=node
    -sNODERAWFS
    -sEXPORTED_FUNCTIONS=${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,FS,ERRNO_CODES)
endfunction()

# A language's command with bench/oracle/ledger in place of the `replaced` functions. Only the
# fitting of costs builds it.
add_custom_target(bench_modules)
function(samplepoint_add_ledger language library replaced)
  samplepoint_add_module(${language}-ledger bench-modules ${library} ${ARGN}
    bench/oracle/ledger/ledger.c bench/oracle/ledger/${language}.c)
  get_target_property(options ${language}-command-perf LINK_OPTIONS)
  list(TRANSFORM replaced PREPEND -Wl,--wrap=)
  set_property(TARGET ${language}-ledger PROPERTY LINK_OPTIONS ${options} -O1 ${replaced})
endfunction()
