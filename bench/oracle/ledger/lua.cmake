# Lua's command with the ledger. Less optimisation builds sooner.

samplepoint_add_lua(samplepoint_ledger_lua EXCLUDE_FROM_ALL)
target_compile_definitions(samplepoint_ledger_lua PUBLIC SPL_LEDGER)
target_compile_options(samplepoint_ledger_lua PRIVATE -O1)

samplepoint_add_ledger(lua samplepoint_ledger_lua
  "spl_tick;spl_tick_in_run;spl_tick_in_c"
  src/runtimes/lua/host/command.c)
