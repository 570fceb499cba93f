-- The page calls these globals. It supplies `canvas`, whose functions are JavaScript.
local Flock = require("flock")
local render = require("render")

local searches = {
  naive = require("search.naive"),
  grid = require("search.grid"),
}

local flock = Flock.new(canvas.width, canvas.height)
local search = searches.naive

function set_search(name)
  search = assert(searches[name], "no such search")
end

function set_population(count)
  flock:resize(count)
end

function frame(seconds)
  flock:update(search, seconds)
  render.flock(flock)
end
