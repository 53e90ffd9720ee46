-- ARGV: the id, the number that its records are below, how many. Replies with them, newest first.

return call('ZRANGE', records_key(ARGV[1]), '(' .. ARGV[2], '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, ARGV[3])
