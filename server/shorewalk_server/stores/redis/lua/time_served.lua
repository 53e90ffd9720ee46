-- ARGV: the time served that is expected, or nothing for any; what to add. Replies with the time served.

local served = time_served()
if ARGV[1] == '' or tonumber(ARGV[1]) == served then
  served = served + tonumber(ARGV[2])
  call('HSET', META, 'served', served)
end
return served
