-- Every operation on the task store, atomic and on the store's own clock. docs/tasks.md has the format.
-- KEYS: the task, and the set of all tasks scored by expiry. They share a hash tag with the join keys.
local task, all = KEYS[1], KEYS[2]
local operation = ARGV[1]
local lease, retention, join_window = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function whole(number)
  return string.format('%.0f', number)
end

-- Keeps a task, and the way to join it, counting from the time at which it ends at the latest.
local function keep(key, from)
  redis.call('PEXPIREAT', key, whole(from + retention))
  redis.call('ZADD', all, whole(from + retention), key)
  local join = redis.call('HGET', key, 'join')
  if join and redis.call('GET', join) == key then
    redis.call('PEXPIREAT', join, whole(from + math.min(join_window, retention)))
  end
end

-- Whoever first sees that a lease has run out makes the task lost. From then on its replica is fenced off.
local function read(key)
  local version, state, until_ = unpack(redis.call('HMGET', key, 'version', 'state', 'lease'))
  if version == '1' and state == 'working' and tonumber(until_) < now then
    redis.call('HSET', key, 'state', 'lost', 'updated', whole(now))
    keep(key, now)
  end
  return redis.call('HGETALL', key)
end

local function write(first)
  redis.call('HSET', task, 'lease', whole(now + lease), unpack(ARGV, first))
end

local function deliver(forget)
  local join = redis.call('HGET', task, 'join')
  if join and redis.call('GET', join) == task then
    redis.call('DEL', join)
  end
  if forget and redis.call('HEXISTS', task, 'shared') == 0 then
    redis.call('DEL', task)
    redis.call('ZREM', all, task)
  end
end

if operation == 'reserve' then
  local capacity, join = tonumber(ARGV[5]), ARGV[6]
  -- The answer to an earlier try may have been lost on the way.
  if redis.call('EXISTS', task) == 1 then
    return { 'outcome', 'new' }
  end
  local earlier = join ~= '' and redis.call('GET', join)
  if earlier and redis.call('EXISTS', earlier) == 1 then
    redis.call('HSET', earlier, 'shared', 1)
    return read(earlier)
  end
  redis.call('ZREMRANGEBYSCORE', all, '-inf', whole(now))
  if redis.call('ZCARD', all) >= capacity then
    return { 'outcome', 'full' }
  end
  write(7)
  if join ~= '' then
    redis.call('SET', join, task)
  end
  keep(task, now + lease)
  return { 'outcome', 'new' }
end

if operation == 'get' then
  return read(task)
end

local state = redis.call('HGET', task, 'state')

-- A store that has lost its data gets the task back from its replica.
if operation == 'renew' or operation == 'finish' then
  if state == 'lost' then
    return { 'outcome', 'revoked' }
  end
  if state ~= 'ended' then
    write(5)
    local join = not state and redis.call('HGET', task, 'join')
    if join then
      redis.call('SET', join, task, 'NX')
    end
    keep(task, operation == 'renew' and now + lease or now)
  end
  return { 'outcome', redis.call('HEXISTS', task, 'cancel') == 1 and 'cancel' or 'held' }
end

if operation == 'cancel' and state == 'working' then
  redis.call('HSET', task, 'cancel', 1)
end

if operation == 'delivered' and state and state ~= 'working' then
  deliver(ARGV[5] == 'forget')
end

if operation == 'withdraw' and state then
  write(5)
  keep(task, now)
  deliver(true)
end

return {}
