-- ARGV: the three arguments of `read_clock`, and 1 to save the uptime.
-- Replies with the time, the uptime, the uptime that was last saved, and the earliest due time after that.

local now, uptime = read_clock(ARGV[1], ARGV[2], ARGV[3])
-- Check this here too, so that the health check fails if no document could be written.
check_can_write()
local saved = tonumber(meta[5]) or 0
if ARGV[4] == '1' or not meta[1] then
  save_clock(now, uptime)
  saved = uptime
else
  -- This goes neither to Redis's log nor to its replicas.
  redis.set_repl(redis.REPL_NONE)
  call('HSET', META, 'uptime', uptime, 'ticked_at', now)
  redis.set_repl(redis.REPL_ALL)
end
count_replicas()
local due_at = call('ZRANGE', DUE, saved + 1, '+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')[2]
return {now, uptime, saved, tonumber(due_at) or false}
