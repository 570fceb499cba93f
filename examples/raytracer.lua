-- Ray-traces three spheres over a chequered floor, and prints the picture as text.
-- Usage: raytracer.lua [rays per character, along each side]

local WIDTH, HEIGHT = 72, 22
local RAYS_PER_SIDE = tonumber(arg and arg[1]) or 9
local MAX_BOUNCES = 3
local EPSILON = 1e-6
local SHADES = " .:-=+*#%@"

local Vector = {}
Vector.__index = Vector

local function vector(x, y, z)
  return setmetatable({ x = x, y = y, z = z }, Vector)
end

function Vector.__add(a, b)
  return vector(a.x + b.x, a.y + b.y, a.z + b.z)
end

function Vector.__sub(a, b)
  return vector(a.x - b.x, a.y - b.y, a.z - b.z)
end

function Vector:scaled(factor)
  return vector(self.x * factor, self.y * factor, self.z * factor)
end

function Vector:dot(other)
  return self.x * other.x + self.y * other.y + self.z * other.z
end

function Vector:normalised()
  return self:scaled(1 / math.sqrt(self:dot(self)))
end

local Sphere = {}
Sphere.__index = Sphere

local function sphere(centre, radius, shine)
  return setmetatable({ centre = centre, radius = radius, shine = shine }, Sphere)
end

function Sphere:distance(origin, direction)
  local offset = self.centre - origin
  local along = offset:dot(direction)
  local inside = self.radius * self.radius - offset:dot(offset) + along * along
  return inside >= 0 and along - math.sqrt(inside)
end

function Sphere:surface(point)
  return (point - self.centre):normalised(), 1
end

local Floor = { shine = 0.1, normal = vector(0, 1, 0) }

function Floor:distance(origin, direction)
  return direction.y < 0 and -origin.y / direction.y
end

function Floor:surface(point)
  local is_white = (math.floor(point.x / 2) + math.floor(point.z / 2)) % 2 == 0
  return self.normal, is_white and 0.5 or 0.15
end

local camera = vector(0, 1.5, -5)
local light = vector(-0.5, 0.8, -0.7):normalised()
local shapes = {
  sphere(vector(0, 1.4, 0.5), 1.4, 0.15),
  sphere(vector(-2.8, 0.9, -0.2), 0.9, 0.3),
  sphere(vector(2.6, 0.7, -0.8), 0.7, 0.1),
  Floor,
}

local function nearest_hit(origin, direction)
  local nearest, nearest_distance = nil, math.huge
  for _, shape in ipairs(shapes) do
    local distance = shape:distance(origin, direction)
    if distance and distance > EPSILON and distance < nearest_distance then
      nearest, nearest_distance = shape, distance
    end
  end
  return nearest, nearest_distance
end

local function lighting(point, normal)
  local is_shadowed = nearest_hit(point, light)
  return 0.15 + (is_shadowed and 0 or 0.95 * math.max(0, normal:dot(light)))
end

local function trace(origin, direction, bounces)
  local shape, distance = nearest_hit(origin, direction)
  if not shape then
    return 0
  end
  local point = origin + direction:scaled(distance)
  local normal, colour = shape:surface(point)
  local brightness = colour * lighting(point, normal)
  if bounces == MAX_BOUNCES then
    return brightness
  end
  local reflected = direction - normal:scaled(2 * direction:dot(normal))
  return brightness * (1 - shape.shine) + shape.shine * trace(point, reflected, bounces + 1)
end

local function character_at(column, row)
  local total = 0
  for ray = 0, RAYS_PER_SIDE * RAYS_PER_SIDE - 1 do
    local x = column + ray % RAYS_PER_SIDE / RAYS_PER_SIDE - WIDTH / 2
    local y = row + ray // RAYS_PER_SIDE / RAYS_PER_SIDE - HEIGHT / 2.6
    total = total + trace(camera, vector(x, -2 * y, WIDTH * 0.58):normalised(), 0)
  end
  local shade = math.min(#SHADES, 1 + math.floor(total / RAYS_PER_SIDE ^ 2 * #SHADES))
  return SHADES:sub(shade, shade)
end

local function render()
  for row = 0, HEIGHT - 1 do
    local line = {}
    for column = 0, WIDTH - 1 do
      line[#line + 1] = character_at(column, row)
    end
    print(table.concat(line))
  end
end

render()
