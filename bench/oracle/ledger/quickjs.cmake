# QuickJS's command with the ledger.

samplepoint_add_quickjs(samplepoint_ledger_quickjs EXCLUDE_FROM_ALL)
target_compile_definitions(samplepoint_ledger_quickjs PRIVATE SPQ_LEDGER)

get_target_property(command_sources samplepoint_quickjs_command SOURCES)
samplepoint_add_ledger(quickjs samplepoint_ledger_quickjs
  "sp_walk_add;spi_fuel_expired;sp_should_record_sample"
  ${command_sources} src/runtimes/quickjs/host/command_emscripten.c)
