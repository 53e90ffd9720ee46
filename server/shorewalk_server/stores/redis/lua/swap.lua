-- ARGV: the writes as msgpack (see `_packed` in writing.py), the channels' prefix, this node's mark, the longest gap
-- between ticks. Replies with a letter for each write: y stored, n refused, x the room's keys are not ours.

local batch, channels, mark, longest_gap = cmsgpack.unpack(ARGV[1]), ARGV[2], ARGV[3], tonumber(ARGV[4])
local now, uptime = read_clock(longest_gap)
local rehearsed, timed, wrote = false, false, false

local function code_is_taken(room, listing)
  for _, code in ipairs(listing[1]) do
    local owner = call('HGET', CODES, code)
    if owner and owner ~= room then return true end
  end
  return false
end

local function list(room, listing)
  for _, code in ipairs(listing[1]) do call('HSET', CODES, code, room) end
  for _, player in ipairs(listing[2]) do call('ZADD', PLAYERS, 0, player .. ' ' .. room) end
  call('ZADD', listing[3] and PLAYED or UNPLAYED, listing[4], room)
  call('HSET', ROOM .. room, 'listing', cmsgpack.pack({listing[1], listing[2]}))
end

local function swap(room, expected, revision, document, following, due_at, listing, records, drop_records, staged)
  local key = ROOM .. room
  local stored = redis.pcall('HMGET', key, 'revision', 'timed')
  if stored.err then return 'x' end
  if stored[1] ~= expected then return 'n' end

  -- Most moves change the document alone, which is one command and so cannot stop halfway.
  if due_at or stored[2] or listing or records or drop_records or not expected then
    if not rehearsed then rehearse() end
    rehearsed = true
    local its_records = records_key(room)
    if (records or drop_records) and not pcall(expect_type, its_records, 'zset') then return 'x' end
    -- After a long pause, tidy.lua has begun to delete them.
    if staged and not has_at_least(staged[1], staged[2]) then return 'n' end
    if listing then
      if code_is_taken(room, listing) then return 'n' end
      local readable, before = pcall(stored_listing, room)
      if not readable then return 'x' end
      unlist(room, before)
      list(room, listing)
    end
    if not expected then call('ZADD', ROOMS, 0, room) end
    if due_at then
      timed = true
      call('ZADD', DUE, due_at, room)
      if not stored[2] then call('HSET', key, 'timed', 1) end
    elseif stored[2] then
      call('ZREM', DUE, room)
      call('HDEL', key, 'timed')
    end
    if drop_records then discard(its_records) end
    -- A key that is still there, from this room or an earlier one of its name, waits for tidy.lua.
    if staged or ((drop_records or not expected) and call('EXISTS', its_records) == 1) then
      its_records = staged and staged[1] or RECORDS .. room .. ':' .. revision
      call('HSET', key, 'records', its_records)
      call('ZREM', UNUSED, its_records)
    end
    add_records(its_records, records or {})
  end
  wrote = true
  call('HSET', key, 'revision', revision, 'document', document)

  -- News is only a hint, so its failure is no error. A node that alone follows the room is spared the echo.
  local channel = channels .. room
  if not following or redis.pcall('PUBSUB', 'NUMSUB', channel)[2] ~= 1 then
    redis.pcall('PUBLISH', channel, mark .. revision)
  end
  return 'y'
end

local outcomes = {}
for place, write in ipairs(batch) do
  outcomes[place] = swap(unpack(write))
end
-- A running clock must never be stored with a start that lies in the stored uptime's future.
if timed and longest_gap > 0 then keep_clock(now, uptime) end
if wrote then
  writes = math.max(writes, 0) + 1
  call('HSET', META, 'writes', writes)
end
return table.concat(outcomes)
