-- Markdown to HTML: nearly all of the time is in C string functions.
local workload = require("workload")

if not setfenv then -- the library is written for 5.1: supply the two things it misses
  unpack = table.unpack
  function setfenv() end -- its helpers then land in _G, which is harmless here
end

-- The library acts as a command if it sees arguments.
local saved_arg = arg
arg = nil
local markdown = require("markdown")
arg = saved_arg

local PART = [[
## Part %d

Some *light* and **heavy** text with `code %d` and [a link](p%d.html).

* first
* second _entry_

> quoted & <b>marked</b>

    indented(%d)
]]

local TRAINING_PART = [[
Chapter %d
=========

1. one **step**, and `a call(%d)`
2. [another](http://example.com/%d "title")

A plain paragraph of some length, which runs
over two lines & has *one* stress in it: %d.

> a remark
]]

local part = workload.input(PART, TRAINING_PART)
local parts = {}
for number = 1, 60 do
  parts[number] = part:format(number, number, number, number)
end
local document = table.concat(parts, "\n")

local sum = 0
for _ = 1, workload.scaled(12) do
  sum = sum + #markdown(document)
end
print("markdown", sum)
