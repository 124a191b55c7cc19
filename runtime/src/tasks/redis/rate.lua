-- Counts a call, on the store's own clock. If its period is full, it gives the time until there is room.

local recent = KEYS[1] -- The calls of the last period, scored by their start.

local calls = tonumber(ARGV[1])
local period = tonumber(ARGV[2]) -- Times are in milliseconds.
local call = ARGV[3]

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- As this removal is the first write, the rest also works in a store that is full.
redis.call('ZREMRANGEBYSCORE', recent, '-inf', string.format('%.0f', now - period))

-- The answer to an earlier try may have been lost on the way.
if redis.call('ZSCORE', recent, call) then
  return nil
end

local surplus = redis.call('ZCARD', recent) - calls
if surplus >= 0 then
  local began = redis.call('ZRANGE', recent, surplus, surplus, 'WITHSCORES')[2]
  return tonumber(began) + period - now
end

redis.call('ZADD', recent, string.format('%.0f', now), call)
redis.call('PEXPIRE', recent, ARGV[2])
return nil
