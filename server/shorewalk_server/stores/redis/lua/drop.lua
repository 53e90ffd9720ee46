-- ARGV: the id, its expected revision, its channel, this node's sender id. Replies 1 if it is gone, or else 0.

local id = ARGV[1]
if call('HGET', DOCUMENT .. id, 'revision') ~= ARGV[2] then return 0 end
check_can_write()
count_replicas()
remove_from_indexes(id, stored_listing(id))
call('ZREM', IDS, id)
call('ZREM', DUE, id)
discard(records_key(id))
call('DEL', DOCUMENT .. id)
redis.pcall('PUBLISH', ARGV[3], ARGV[4])
return 1
