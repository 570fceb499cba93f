# Lua's command with ledger.c, which only the fitting of costs builds. Less optimisation builds sooner.

add_custom_target(bench_modules)
samplepoint_add_lua(samplepoint_ledger_lua EXCLUDE_FROM_ALL)
target_compile_definitions(samplepoint_ledger_lua PUBLIC SPL_LEDGER)
target_compile_options(samplepoint_ledger_lua PRIVATE -O1)

samplepoint_add_module(lua-ledger bench-modules samplepoint_ledger_lua
  src/runtimes/lua/host/command.c bench/oracle/ledger.c)
get_target_property(command_options lua-command-perf LINK_OPTIONS)
set_property(TARGET lua-ledger PROPERTY LINK_OPTIONS ${command_options} -O1
  -Wl,--wrap=spl_tick,--wrap=spl_tick_in_run
  -Wl,--wrap=spl_tick_in_c,--wrap=spl_tick_at_end_of_builtin)
