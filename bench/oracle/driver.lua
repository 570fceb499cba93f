-- Lists the addresses of the builtins in a file, and then runs a program again and again.
local list_path, seconds, script = table.unpack(arg)

local list = assert(io.open(list_path, "w"))
local function name(builtin, text)
  list:write(("%p %s\n"):format(builtin, text))
end

-- A closure's address is not its function's, and these two make closures that go by their names.
local unnamed = { [string.gmatch] = true, [coroutine.wrap] = true }
name(ipairs({}), "ipairs")
for _, library in ipairs({ "_G", "coroutine", "debug", "math", "os", "string", "table", "utf8" }) do
  for key, value in pairs(_G[library]) do
    if type(value) == "function" and not debug.getupvalue(value, 1) and not unnamed[value] then
      name(value, library == "_G" and key or library .. "." .. key)
    end
  end
end
list:close()

print = function() end
package.path = script:gsub("[^/]*$", "?.lua;") .. package.path
local program = assert(loadfile(script))
local finish = os.clock() + tonumber(seconds)
repeat
  program()
until os.clock() > finish
