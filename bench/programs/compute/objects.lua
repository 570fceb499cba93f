-- Method calls through two levels of inheritance, and an operator metamethod.
local Account = {}
Account.__index = Account

function Account:deposit(amount)
  self.balance = self.balance + amount - self:fee(amount)
end

function Account:fee()
  return 1
end

local function is_poorer(left, right)
  return left.balance < right.balance
end
Account.__lt = is_poorer

local Savings = setmetatable({ __lt = is_poorer }, Account)
Savings.__index = Savings

function Savings:fee(amount)
  return math.floor(amount / 16)
end

local accounts = {}
for index = 1, 100 do
  accounts[index] = setmetatable({ balance = 0 }, index % 3 == 0 and Savings or Account)
end

local richest = accounts[1]
for day = 1, 25000 do
  for index = 1, #accounts do
    local account = accounts[index]
    account:deposit((day + index) % 50)
    if richest < account then
      richest = account
    end
  end
end
print("objects", richest.balance)
