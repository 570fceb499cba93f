# Variants of the perf modules that only tests and benchmarks load.

# The sampler swapped for the every-Nth-hook rule.
samplepoint_add_api_module(lua-nth-hook test-modules samplepoint_lua bench/accuracy/nth_hook.c)

# Runtimes with a clock that counts the basic blocks they run, so that tests need no real time.
set(counts_blocks -fsanitize-coverage=trace-pc-guard,no-prune -fno-builtin)
set(counts_bytes -Wl,--wrap=memchr,--wrap=memcmp,--wrap=memcpy,--wrap=memmove,--wrap=strcoll)

samplepoint_add_lua(samplepoint_counted_lua EXCLUDE_FROM_ALL)
target_compile_options(samplepoint_counted_lua PRIVATE ${counts_blocks}
  "-Dluai_makeseed(L)=0"
  "-Dl_randomizePivot()=0")
samplepoint_add_api_module(lua-work-clock test-modules samplepoint_counted_lua
  tests/wasm/work_clock.c)
target_link_options(lua-work-clock PRIVATE ${counts_bytes})

add_custom_target(test_modules DEPENDS lua-nth-hook lua-work-clock)

if(TARGET samplepoint_quickjs)
  # Less optimisation builds sooner, and the clock does not mind.
  samplepoint_add_quickjs(samplepoint_counted_quickjs EXCLUDE_FROM_ALL)
  target_compile_options(samplepoint_counted_quickjs PRIVATE ${counts_blocks} -O1
    "-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/wasm/uncounted.txt")
  samplepoint_add_quickjs_api_module(quickjs-work-clock test-modules samplepoint_counted_quickjs
    tests/wasm/quickjs_embedder.c
    tests/wasm/work_clock.c)
  target_link_options(quickjs-work-clock PRIVATE ${counts_bytes} -Wl,--wrap=clock_gettime -O2)
  add_dependencies(test_modules quickjs-work-clock)
endif()
