-- Protected calls, of which a few fail, some through a handler and a to-be-closed variable.
local closed = 0
local guard = setmetatable({}, {
  __close = function()
    closed = closed + 1
  end,
})

local function validate(number)
  if number % 50 == 0 then
    error({ code = number % 7 })
  end
  return number % 5
end

local function validate_guarded(number)
  local _ <close> = guard
  return validate(number)
end

local function code_of(failure)
  return failure.code
end

local sum = 0
for number = 1, 800000 do
  local succeeded, result = pcall(validate, number)
  sum = sum + (succeeded and result or result.code)
  local _, code = xpcall(validate_guarded, code_of, number)
  sum = sum + code
end
print("errors", sum, closed)
