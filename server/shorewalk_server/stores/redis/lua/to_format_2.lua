-- Format 2 adds keys, and fields of `meta`, that start out empty. It also moves the due times, to stop format 1's nodes
-- from deleting documents: their script for that ignores the format, but refuses to run if `due` is not a sorted set.

local old, new = 'shorewalk:due', 'shorewalk:due-at'
local entries = call('ZRANGE', old, 0, -1, 'WITHSCORES')
for i = 1, #entries, 2 do call('ZADD', new, entries[i + 1], entries[i]) end
call('DEL', old)
call('HSET', old, 'moved_to', new)
