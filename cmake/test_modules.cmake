# Variants of lua-perf that only tests and benchmarks load.

# The sampler swapped for the every-Nth-hook rule.
samplepoint_add_api_module(lua-nth-hook test-modules samplepoint_lua bench/accuracy/nth_hook.c)

# Lua with a clock that counts the basic blocks it runs, so that tests need no real time.
samplepoint_add_lua(samplepoint_counted_lua EXCLUDE_FROM_ALL)
target_compile_options(samplepoint_counted_lua PRIVATE
  -fsanitize-coverage=trace-pc-guard,no-prune
  -fno-builtin
  "-Dluai_makeseed(L)=0"
  "-Dl_randomizePivot()=0")
samplepoint_add_api_module(lua-work-clock test-modules samplepoint_counted_lua
  tests/wasm/work_clock.c)
target_link_options(lua-work-clock PRIVATE
  -Wl,--wrap=memchr,--wrap=memcmp,--wrap=memcpy,--wrap=strcoll)

add_custom_target(test_modules DEPENDS lua-nth-hook lua-work-clock)
