-- ARGV: the id to begin after, how many documents to look at. Replies with the last id, or "" at the end, how many of
-- them have no prefix and a unique key, and how many records those have.

local ids, documents, records = call('ZRANGE', IDS, '(' .. ARGV[1], '+', 'BYLEX', 'LIMIT', 0, ARGV[2]), 0, 0
for _, id in ipairs(ids) do
  if not string.find(id, ':', 1, true) then
    local stored = redis.pcall('HMGET', DOCUMENT .. id, 'listing', 'records')
    local readable, listing = pcall(cmsgpack.unpack, stored[1])
    if readable and listing and #listing[1] > 0 then
      documents = documents + 1
      -- Records are numbered from 1 without a gap. ZCARD would need a permission that the documented user lacks.
      records = records + (tonumber(call('ZRANGE', stored[2] or RECORDS .. id, -1, -1, 'WITHSCORES')[2]) or 0)
    end
  end
end
return {ids[#ids] or '', documents, records}
