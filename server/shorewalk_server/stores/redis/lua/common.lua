-- Every script begins with this file, after the constants from scripts.py.

-- How many records one script deletes.
local DELETE_AT_ONCE = 1000
local call = redis.call

local function refuse(why)
  error(redis.error_reply('ERR ' .. why))
end

local meta = call('HMGET', META, 'format', 'uptime', 'ticked_at', 'writes', 'saved', 'replicas')
local stored_format = tonumber(meta[1]) or FORMAT
if stored_format < OLDEST_FORMAT or stored_format > FORMAT then
  refuse('the database now has format ' .. meta[1] .. ', and this Shorewalk writes ' .. FORMAT)
end

-- The last argument is the count of writes that the caller has seen: see data_loss.py. -1 means that Redis is empty.
local writes = meta[1] and (tonumber(meta[4]) or 0) or -1
if writes < tonumber(ARGV[#ARGV]) then refuse('writes were lost') end

-- How many replicas a node waits for, unless its URL fixes the number.
local replicas = tonumber(meta[6]) or 0

local function set_replicas(count)
  if count ~= replicas then call('HSET', META, 'replicas', count) end
  replicas = count
end

-- The last argument but one is 1 if the caller uses this number. It is raised in the script that writes, so that
-- there is no moment in which a replica is online and not waited for. Returns how many the caller will wait for.
local function count_replicas()
  if ARGV[#ARGV - 1] ~= '1' then return 0 end
  local info = redis.pcall('INFO', 'replication')
  if type(info) == 'string' then set_replicas(math.max(replicas, select(2, info:gsub('state=online', '')))) end
  return replicas
end

-- The time of day and the uptime in milliseconds. Uptime stands still through a pause longer than `longest_gap`.
-- The caller's last reading may be given too. It is later than Redis's own if Redis has restarted and nobody has ticked.
local function read_clock(longest_gap, last_now, last_uptime)
  local time = call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local uptime, ticked_at = tonumber(meta[2]) or 0, tonumber(meta[3]) or now
  if last_now and tonumber(last_now) > ticked_at and tonumber(last_uptime) > uptime then
    uptime, ticked_at = tonumber(last_uptime), tonumber(last_now)
  end
  local gap = now - ticked_at
  return now, uptime + ((gap > 0 and gap <= tonumber(longest_gap)) and gap or 0)
end

local function save_clock(now, uptime)
  call('HSET', META, 'format', FORMAT, 'uptime', uptime, 'ticked_at', now, 'saved', uptime)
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

-- Redis does not undo a script that fails halfway, so whatever could fail is checked before the first write.
-- Lack of memory and a failing disk need no check: Redis refuses a script with a #! line before it begins.
local function check_can_write()
  for _, command in ipairs({
    {'HSET', UNIQUE_KEYS, '', ''}, {'HDEL', UNIQUE_KEYS, ''}, {'ZADD', DUE, 0, ''}, {'ZREM', DUE, ''},
    {'ZREMRANGEBYSCORE', RECORDS, 0, 0}, {'DEL', RECORDS},
  }) do
    if not redis.acl_check_cmd(unpack(command)) then
      refuse('this user may not run ' .. command[1] .. ' on shorewalk:* keys')
    end
  end
  expect_type(UNIQUE_KEYS, 'hash')
  for _, key in ipairs({TAGS, IDS, DUE, LONG_LIVED, SHORT_LIVED, UNUSED}) do
    expect_type(key, 'zset')
  end
end

-- A document's `listing` field holds its unique keys and its tags, so that their index entries can be found again.
local function remove_from_indexes(id, listing)
  for _, key in ipairs(listing[1]) do call('HDEL', UNIQUE_KEYS, key) end
  for _, tag in ipairs(listing[2]) do call('ZREM', TAGS, tag .. ' ' .. id) end
  call('ZREM', LONG_LIVED, id)
  call('ZREM', SHORT_LIVED, id)
end

local function stored_listing(id)
  local packed = call('HGET', DOCUMENT .. id, 'listing')
  return packed and cmsgpack.unpack(packed) or {{}, {}}
end

-- A document's `records` field names the key of its records, unless that is the usual one. Changing that field
-- replaces any number of records in one short step.
local function records_key(id)
  return call('HGET', DOCUMENT .. id, 'records') or RECORDS .. id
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

-- DEL of a large key blocks all of Redis, so tidy.lua deletes such a key in steps.
local function discard(key)
  if call('TYPE', key).ok == 'zset' and has_at_least(key, DELETE_AT_ONCE + 1) then
    call('ZADD', UNUSED, 0, key)
  else
    call('DEL', key)
  end
end

