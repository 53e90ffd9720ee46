-- ARGV: a key that belongs to no document yet, and some records for it as msgpack. A swap then attaches the key.

-- Should that swap never come, the key is deleted this many milliseconds of uptime after its last use.
local KEPT_FOR = 60000

local _, uptime = read_clock(0)
call('ZADD', UNUSED, uptime + KEPT_FOR, ARGV[1])
add_records(ARGV[1], cmsgpack.unpack(ARGV[2]))
