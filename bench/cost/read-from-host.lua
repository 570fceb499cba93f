-- A state of createLua has a file system of its own, so the programs' few ways to read go to the
-- host, which gives `folder`, `getenv` and `read_file`.
os.getenv = getenv

function io.open(path)
  local text = read_file(path)
  return text and { read = function() return text end, close = function() end }
end

package.path = folder .. "/?.lua"
package.searchers[2] = function(name)
  for path in package.path:gsub("%?", (name:gsub("%.", "/"))):gmatch("[^;]+") do
    local text = read_file(path)
    if text then return assert(load(text:gsub("^#[^\n]*", ""), "@" .. path)) end
  end
end
