-- Prints what a native Lua prints too. It needs a folder that it may write to.
local function show(...)
  local results = table.pack(pcall(...))
  for index = 1, results.n do
    local value = results[index]
    results[index] = type(value) == "string" and ("%q"):format(value):gsub("[\128-\255]", string.byte)
      or tostring(value)
  end
  print(table.concat(results, " "))
end

local function write_file(name, text)
  assert(assert(io.open(name, "w")):write(text)):close()
end

local function read_file(name, ...)
  local file <close> = assert(io.open(name))
  return file:read(...)
end

-- ---- Integers whose lower half alone would be a sensible position or size ----

local text, list = "abcdef", { 1, 2, 3 }
write_file("short.txt", text)
write_file("long.txt", ("x"):rep(200000))

-- None is a tail call, and each is called often enough to be specialised.
local uses = {
  function(n) return (text:sub(n)) end,
  function(n) return (text:sub(n, 4)) end,
  function(n) return (text:sub(2, n)) end,
  function(n) return (text:byte(n)) end,
  function(n) return (text:byte(1, n)) end,
  function(n) return (text:find("c", n, true)) end,
  function(n) return (text:find("", n)) end,
  function(n) return (text:find("^.", n)) end,
  function(n) return (text:match("^.", n)) end,
  function(n) return (text:gmatch(".", n)()) end,
  function(n) return (text:gsub(".", "x", n)) end,
  function(n) return (text:rep(n)) end,
  function(n) return (string.char(n)) end,
  function(n) return (("B"):unpack(text, n)) end,
  function(n) return (("<s8"):unpack(("<i8"):pack(n) .. text)) end,
  function(n) return (utf8.char(n)) end,
  function(n) return (utf8.len(text, n)) end,
  function(n) return (utf8.len(text, 1, n)) end,
  function(n) return (utf8.codepoint(text, n)) end,
  function(n) return (utf8.offset(text, n)) end,
  function(n) return (utf8.offset(text, 1, n)) end,
  function(n) return (utf8.codes(text)(text, n)) end,
  function(n) return (list[n]) end,
  function(n) return (select(n, 1, 2, 3)) end,
  function(n) return (table.unpack(list, n, n)) end,
  function(n) return (table.concat(list, "", n, n)) end,
  function(n) return (pcall(table.remove, { 1, 2, 3 }, n)) end,
  function(n) return (table.insert({ 1, 2, 3 }, n, 0)) end,
  function(n) return (table.move(list, n, n, 1, {})[1]) end,
  function(n) return (ipairs(list)(list, n)) end,
  function(n) return (tonumber("1", n)) end,
}
local integers = { 1, 2, -1, -2, math.maxinteger, math.mininteger }
for _, upper in ipairs({ 1 << 32, -(1 << 32), 1 << 40, 1 << 62 }) do
  for lower = -2, 2 do integers[#integers + 1] = upper + lower end
end
for _, use in ipairs(uses) do
  for round = 1, 20 do pcall(use, round % 2 + 1) end
  for _, n in ipairs(integers) do show(use, n) end
end

for _, size in ipairs({ 1 << 16, (1 << 16) + 1, 1 << 17, 1 << 31, 1 << 32, (1 << 32) + 1 }) do
  show(function() return read_file("short.txt", size, size) end)
  show(function() return #read_file("long.txt", size) end)
end
show(function() return (io.open("short.txt"):seek("set", (1 << 32) + 1)) end)
collectgarbage("incremental")
show(collectgarbage, "step", 1 << 22)

-- ---- Dates ----

local FORMAT = "%Y %C %y %G %g %F %c %D %x %Ec %EY %j %a %U %V %H:%M:%S"
local years = { -2e9, -300000, -150, -1, 0, 1, 50, 99, 100, 999, 1582, 1969, 2038, 9999, 10000, 3e5 }
for _, year in ipairs(years) do
  for _, date in ipairs({
    { year = year, month = 1, day = 1 },
    { year = year, month = 2, day = 29 },
    { year = year, month = -14, day = 400, hour = -30, min = 1000, sec = -7 },
  }) do
    local time = os.time(date)
    print(time, date.year, date.month, date.day, date.hour, date.wday, date.yday, date.isdst)
    print(os.date(FORMAT, time), os.date("!" .. FORMAT, time))
  end
end
show(os.time, { year = 2000, month = 1, day = -(1 << 31) + 1 })
show(os.time, { year = (1 << 31) + 1899, month = 13, day = 1 })
for _, time in ipairs({ 1 << 55, 1 << 60, math.maxinteger, math.mininteger }) do
  show(os.date, "!%Y-%m-%d", time)
  show(os.date, "%Y-%m-%d", time)
end

-- ---- File names ----

local names = { "caf\xe9.txt", "caf\xe9n4xt", "caf\xe8.txt", "café.txt", "caf\u{FFFD}.txt",
  "a name that is long, caf\xe9", "a name that is long, caf\xe8", "\u{FEFF}a name that is long",
  "a name that is long" }
for index, name in ipairs(names) do write_file(name, "return " .. index) end
for _, name in ipairs(names) do show(dofile, name) end
show(os.rename, names[1], "\xff")
show(read_file, "\xff", "a")
show(os.remove, "\xff")
show(function() return select(3, io.open("\xff")) end)
show(function() return (io.open(("x"):rep(256), "w")) end)

print(os.setlocale("xx_YY"), os.setlocale("C"))
local scratch = assert(io.open("mode.txt", "w"))
print(scratch:read())
scratch:close()
print(assert(io.open("mode.txt")):write("text"))
os.remove("mode.txt")
