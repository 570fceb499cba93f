-- Usage: timed.lua PROGRAM. Prints the program's output, then its seconds on a line of their own.
-- Timing from inside leaves out the host's start-up, and counts the engine's lazy compiling.
local path = assert(arg[1], "usage: timed.lua PROGRAM")
package.path = path:gsub("[^/]*$", "?.lua;", 1) .. package.path

local started = os.clock()
assert(loadfile(path))()
print(("%.6f"):format(os.clock() - started))
