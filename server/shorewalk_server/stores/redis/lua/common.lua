-- What every script begins with. docs/cluster.md lists the keys, and the commands that a Redis user needs.

local FORMAT = 1
local META, CODES, PLAYERS = 'shorewalk:meta', 'shorewalk:codes', 'shorewalk:players'
local ROOMS, DUE = 'shorewalk:rooms', 'shorewalk:due'
local PLAYED, UNPLAYED = 'shorewalk:idle:played', 'shorewalk:idle:unplayed'
local ROOM, RECORDS = 'shorewalk:room:', 'shorewalk:records:'
local UNUSED = 'shorewalk:unused'
-- How many records one script deletes.
local FEW = 1000
local call = redis.call

local function refuse(why)
  error(redis.error_reply('ERR ' .. why))
end

local meta = call('HMGET', META, 'format', 'uptime', 'ticked_at', 'writes')
if meta[1] and tonumber(meta[1]) ~= FORMAT then
  refuse('the database now has format ' .. meta[1] .. ', and this Shorewalk writes ' .. FORMAT)
end

-- Every script's last argument is the count of writes that its caller has seen: see checked.py. -1 is no store at all.
local writes = meta[1] and (tonumber(meta[4]) or 0) or -1
if writes < tonumber(ARGV[#ARGV]) then refuse('writes were lost') end

-- The time of day and the uptime in milliseconds. Uptime stands still through a pause longer than `longest_gap`.
local function read_clock(longest_gap)
  local time = call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local gap = now - (tonumber(meta[3]) or now)
  return now, (tonumber(meta[2]) or 0) + ((gap > 0 and gap <= longest_gap) and gap or 0)
end

local function keep_clock(now, uptime)
  call('HSET', META, 'format', FORMAT, 'uptime', uptime, 'ticked_at', now)
  writes = math.max(writes, 0)
end

local function time_served()
  return tonumber(call('HGET', META, 'served')) or 0
end

local function expect_type(key, kind)
  local found = call('TYPE', key).ok
  if found ~= kind and found ~= 'none' then
    refuse('the key ' .. key .. ' holds data of another program')
  end
end

-- Redis does not undo a script that fails halfway, so whatever could fail is tried before the first write.
-- Lack of memory and a failing disk need no trial: Redis refuses a script with a #! line before it begins.
local function rehearse()
  for _, command in ipairs({
    {'HSET', CODES, '', ''}, {'HDEL', CODES, ''}, {'ZADD', DUE, 0, ''}, {'ZREM', DUE, ''},
    {'ZREMRANGEBYSCORE', RECORDS, 0, 0}, {'DEL', RECORDS},
  }) do
    if not redis.acl_check_cmd(unpack(command)) then
      refuse('this user may not run ' .. command[1] .. ' on shorewalk:* keys')
    end
  end
  expect_type(CODES, 'hash')
  for _, key in ipairs({PLAYERS, ROOMS, DUE, PLAYED, UNPLAYED, UNUSED}) do
    expect_type(key, 'zset')
  end
end

-- A room's `listing` field holds its codes and its players, so that their index entries can be found again.
local function unlist(room, listing)
  for _, code in ipairs(listing[1]) do call('HDEL', CODES, code) end
  for _, player in ipairs(listing[2]) do call('ZREM', PLAYERS, player .. ' ' .. room) end
  call('ZREM', PLAYED, room)
  call('ZREM', UNPLAYED, room)
end

local function stored_listing(room)
  local packed = call('HGET', ROOM .. room, 'listing')
  return packed and cmsgpack.unpack(packed) or {{}, {}}
end

-- A room's `records` field names the key of its records, unless that is the usual one. So a room takes up or gives
-- away any number of records in one short step.
local function records_key(room)
  return call('HGET', ROOM .. room, 'records') or RECORDS .. room
end

local function add_records(key, records)
  for _, record in ipairs(records) do
    call('ZREMRANGEBYSCORE', key, record[1], record[1])
    call('ZADD', key, record[1], record[1] .. ' ' .. record[2])
  end
end

local function has_at_least(key, count)
  return #call('ZRANGE', key, count - 1, count - 1) > 0
end

-- DEL holds up all of Redis for as long as the key is large, so a large one is left to tidy.lua.
local function discard(key)
  if call('TYPE', key).ok == 'zset' and has_at_least(key, FEW + 1) then
    call('ZADD', UNUSED, 0, key)
  else
    call('DEL', key)
  end
end

