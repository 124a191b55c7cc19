-- Keeps a result if the caps allow, atomically and on the store's own clock. docs/redis.md has the format.

local record = KEYS[1]
local text = KEYS[2]
local all = KEYS[3] -- The set of all results, as "BYTES ID OWNER", scored by expiry.
local usage = KEYS[4] -- The bytes of those in the set: for each owner, and under "all" for all.

local retention = tonumber(ARGV[1]) -- In milliseconds.
local cap = tonumber(ARGV[2])
local cap_of_owner = tonumber(ARGV[3])
local bytes = tonumber(ARGV[4])
local id = ARGV[5]
local owner = ARGV[6]
local content = ARGV[7]
local fields = { unpack(ARGV, 8) } -- The names and values of the record.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function whole(number)
  return string.format('%.0f', number)
end

-- The answer to an earlier try may have been lost on the way.
if redis.call('EXISTS', record) == 1 then
  return 1
end

-- How each field of `usage` is to change. Nothing is written yet: the store checks `maxmemory`
-- only until a script's first write, so that must be the text.
local changes = {}

local function count(whose, change)
  changes[whose] = (changes[whose] or 0) + change
  changes.all = (changes.all or 0) + change
end

local function used(field)
  return tonumber(redis.call('HGET', usage, field) or 0) + (changes[field] or 0)
end

for _, expired in ipairs(redis.call('ZRANGEBYSCORE', all, '-inf', whole(now))) do
  local its_bytes, its_owner = string.match(expired, '^(%d+) %S+ (.*)$')
  count(its_owner, -tonumber(its_bytes))
end

local fits = used('all') + bytes <= cap and used(owner) + bytes <= cap_of_owner
if fits then
  local expiry = whole(now + retention)
  redis.call('SET', text, content)
  redis.call('PEXPIREAT', text, expiry)
  redis.call('HSET', record, unpack(fields))
  redis.call('PEXPIREAT', record, expiry)
  redis.call('ZADD', all, expiry, whole(bytes) .. ' ' .. id .. ' ' .. owner)
  count(owner, bytes)
end

redis.call('ZREMRANGEBYSCORE', all, '-inf', whole(now))
for field in pairs(changes) do
  local total = used(field)
  if total > 0 then
    redis.call('HSET', usage, field, whole(total))
  else
    redis.call('HDEL', usage, field)
  end
end

-- The accounts go with the last result.
local last_expiry = redis.call('ZRANGE', all, -1, -1, 'WITHSCORES')[2]
if last_expiry then
  redis.call('PEXPIREAT', all, whole(tonumber(last_expiry)))
  redis.call('PEXPIREAT', usage, whole(tonumber(last_expiry)))
end

return fits and 1 or 0
