-- Usage: second-run.lua TIMED PROGRAM. Runs the program in silence, and then under timed.lua.
local timed, path = arg[1], arg[2]
package.path = path:gsub("[^/]*$", "?.lua;", 1) .. package.path

local real_print = print
print = function() end
assert(loadfile(path))()
print = real_print

arg = { path }
assert(loadfile(timed))()
