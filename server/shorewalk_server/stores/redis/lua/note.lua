-- ARGV: an index of rooms, the first and last rank to look at, the latest time served that counts as idle.
-- Replies with how many rooms it looked at, and the idle ones with their revisions.

local served, rooms, idle = time_served(), call('ZRANGE', ARGV[1], ARGV[2], ARGV[3]), {}
for _, room in ipairs(rooms) do
  -- A key that is not ours gives an error, which has no first element.
  local stored = redis.pcall('HMGET', ROOM .. room, 'revision', 'noted', 'noted_at')
  if stored[1] and stored[1] ~= stored[2] then
    call('HSET', ROOM .. room, 'noted', stored[1], 'noted_at', served)
  elseif stored[1] and tonumber(stored[3]) <= tonumber(ARGV[4]) then
    table.insert(idle, {room, stored[1]})
  end
end
return {#rooms, idle}
