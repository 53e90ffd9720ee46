-- ARGV: the longest gap between ticks, or 0 to read the clock and leave it. Replies with the time and the uptime.

local longest_gap = tonumber(ARGV[1])
local now, uptime = read_clock(longest_gap)
if longest_gap > 0 then
  -- So that the health check fails if no document could be written.
  check_can_write()
  save_clock(now, uptime)
end
return {now, uptime}
