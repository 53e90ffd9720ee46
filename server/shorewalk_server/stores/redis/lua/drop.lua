-- ARGV: the room, its expected revision, its channel, this node's mark. Replies 1 if it is gone, or else 0.

local room = ARGV[1]
if call('HGET', ROOM .. room, 'revision') ~= ARGV[2] then return 0 end
rehearse()
unlist(room, stored_listing(room))
call('ZREM', ROOMS, room)
call('ZREM', DUE, room)
discard(records_key(room))
call('DEL', ROOM .. room)
redis.pcall('PUBLISH', ARGV[3], ARGV[4])
return 1
