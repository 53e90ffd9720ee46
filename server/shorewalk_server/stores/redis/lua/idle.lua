-- ARGV: a lifetime's index, the first and last rank to look at, the latest time served that counts as idle.
-- Replies with how many documents it looked at, and the idle ones with their revisions.

local served, ids, idle = time_served(), call('ZRANGE', ARGV[1], ARGV[2], ARGV[3]), {}
for _, id in ipairs(ids) do
  -- A key of another type gives an error, which has no first element, and so is skipped.
  local stored = redis.pcall('HMGET', DOCUMENT .. id, 'revision', 'noted', 'noted_at')
  if stored[1] and stored[1] ~= stored[2] then
    call('HSET', DOCUMENT .. id, 'noted', stored[1], 'noted_at', served)
  elseif stored[1] and tonumber(stored[3]) <= tonumber(ARGV[4]) then
    table.insert(idle, {id, stored[1]})
  end
end
return {#ids, idle}
