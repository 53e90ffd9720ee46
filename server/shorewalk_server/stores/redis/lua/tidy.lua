-- Deletes some of the records that belong to no document. Replies 1 if there may be more, or else 0.

local _, uptime = read_clock(0)
local key = call('ZRANGE', UNUSED, '-inf', uptime, 'BYSCORE', 'LIMIT', 0, 1)[1]
if not key then return 0 end
local last = call('ZRANGE', key, DELETE_AT_ONCE, DELETE_AT_ONCE, 'WITHSCORES')[2]
if last then
  call('ZREMRANGEBYSCORE', key, '-inf', last)
else
  call('DEL', key)
  call('ZREM', UNUSED, key)
end
return 1
