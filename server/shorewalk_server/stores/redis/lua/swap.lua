-- ARGV: the writes as msgpack (see `_arguments` in writing.py), the channels' prefix, this node's sender id, how many
-- replicas it waits for, and the three arguments of `read_clock`.
-- Replies with a letter for each write: y stored, n refused, x its Redis keys hold foreign data.

local batch, channels, sender, longest_gap = cmsgpack.unpack(ARGV[1]), ARGV[2], ARGV[3], tonumber(ARGV[5])
local now, uptime = read_clock(longest_gap, ARGV[6], ARGV[7])
-- A message goes out before the replicas have its write. So if any are waited for, it does not carry the document.
local next_count = count_replicas() == 0 and ARGV[4] == '0' and string.format(' %d ', math.max(writes, 0) + 1)
local checked, timed, wrote = false, false, false

local function key_is_taken(id, listing)
  for _, key in ipairs(listing[1]) do
    local owner = call('HGET', UNIQUE_KEYS, key)
    if owner and owner ~= id then return true end
  end
  return false
end

local function add_to_indexes(id, listing)
  for _, key in ipairs(listing[1]) do call('HSET', UNIQUE_KEYS, key, id) end
  for _, tag in ipairs(listing[2]) do call('ZADD', TAGS, 0, tag .. ' ' .. id) end
  if listing[3] then call('ZADD', listing[3], 0, id) end
  call('HSET', DOCUMENT .. id, 'listing', cmsgpack.pack({listing[1], listing[2]}))
end

local function swap(id, expected, revision, document, following, base, due_at, listing, records, drop_records, staged)
  local key = DOCUMENT .. id
  local stored = redis.pcall('HMGET', key, 'revision', 'timed')
  if stored.err then return 'x' end
  if stored[1] ~= expected then return 'n' end

  -- Most writes change the document alone, which is one command and so cannot stop halfway.
  if base or due_at or stored[2] or listing or records or drop_records or not expected then
    if not checked then check_can_write() end
    checked = true
    local its_records = records_key(id)
    if (records or drop_records) and not pcall(expect_type, its_records, 'zset') then return 'x' end
    -- If the caller paused for long after staging its records, tidy.lua has begun to delete them.
    if staged and not has_at_least(staged[1], staged[2]) then return 'n' end
    if listing then
      if key_is_taken(id, listing) then return 'n' end
      local readable, before = pcall(stored_listing, id)
      if not readable then return 'x' end
      remove_from_indexes(id, before)
      add_to_indexes(id, listing)
    end
    if not expected then call('ZADD', IDS, 0, id) end
    if due_at then
      timed = true
      call('ZADD', DUE, due_at, id)
      if not stored[2] then call('HSET', key, 'timed', 1) end
    elseif stored[2] then
      call('ZREM', DUE, id)
      call('HDEL', key, 'timed')
    end
    if base == '' then
      call('HDEL', key, 'base')
    elseif base then
      call('HSET', key, 'base', base)
    end
    if drop_records then discard(its_records) end
    -- Use another key if the usual one still holds old records, which tidy.lua is yet to delete.
    if staged or ((drop_records or not expected) and call('EXISTS', its_records) == 1) then
      its_records = staged and staged[1] or OTHER_RECORDS .. id .. ':' .. revision
      call('HSET', key, 'records', its_records)
      call('ZREM', UNUSED, its_records)
    end
    add_records(its_records, records or {})
  end
  wrote = true
  call('HSET', key, 'revision', revision, 'document', document)

  -- A lost message does no harm, so ignore errors. Skip it if the writer is the only subscriber.
  local channel = channels .. id
  if not following or redis.pcall('PUBSUB', 'NUMSUB', channel)[2] ~= 1 then
    if next_count and expected then
      redis.pcall('PUBLISH', channel, sender .. revision .. ' ' .. expected .. next_count .. document)
    else
      redis.pcall('PUBLISH', channel, sender .. revision)
    end
  end
  return 'y'
end

local outcomes = {}
for place, write in ipairs(batch) do
  outcomes[place] = swap(unpack(write))
end
-- Save the uptime too. Otherwise after an outage a document could hold a later uptime than the store does.
if timed and longest_gap > 0 then save_clock(now, uptime) end
if wrote then
  writes = math.max(writes, 0) + 1
  call('HSET', META, 'writes', writes)
end
return table.concat(outcomes)
