-- Sends the NUL-separated requests of a file, in turn.
local requests, position = {}, 0

function init(args)
  for one in io.open(args[1], "rb"):read("*a"):gmatch("([^%z]+)%z") do
    requests[#requests + 1] = one
  end
end

function request()
  position = position % #requests + 1
  return requests[position]
end
