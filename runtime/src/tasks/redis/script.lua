-- Every operation on the task store, atomic and on the store's own clock. docs/redis.md has the format.

-- The keys share a hash tag with the join keys.
local task = KEYS[1]
local all = KEYS[2] -- The set of all tasks, scored by expiry.

local operation = ARGV[1]
local lease = tonumber(ARGV[2]) -- Times are in milliseconds.
local retention = tonumber(ARGV[3])
local join_window = tonumber(ARGV[4])
local capacity = tonumber(ARGV[5])
local join_key = ARGV[6] -- Empty if no retry may join the task.
local fields = { unpack(ARGV, 7) } -- The names and values of the task, for an operation that writes.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function whole(number)
  return string.format('%.0f', number)
end

-- Sets when a task and its join key expire. `from` is the latest time at which the task ends.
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
  local version, state, lease_end = unpack(redis.call('HMGET', key, 'version', 'state', 'lease'))
  if version == '1' and state == 'working' and tonumber(lease_end) < now then
    redis.call('HSET', key, 'state', 'lost', 'updated', whole(now))
    keep(key, now)
  end
  return redis.call('HGETALL', key)
end

local function write()
  redis.call('HSET', task, 'lease', whole(now + lease), unpack(fields))
end

-- Ends the joining of the task. With `forget` the task goes too, unless a retry has joined it.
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
  -- The answer to an earlier try may have been lost on the way.
  if redis.call('EXISTS', task) == 1 then
    return { 'outcome', 'new' }
  end
  local earlier = join_key ~= '' and redis.call('GET', join_key)
  if earlier and redis.call('EXISTS', earlier) == 1 then
    redis.call('HSET', earlier, 'shared', 1)
    return read(earlier)
  end
  redis.call('ZREMRANGEBYSCORE', all, '-inf', whole(now))
  if redis.call('ZCARD', all) >= capacity then
    return { 'outcome', 'full' }
  end
  write()
  if join_key ~= '' then
    redis.call('SET', join_key, task)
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
    write()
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

if (operation == 'deliver' or operation == 'deliver_and_forget') and state and state ~= 'working' then
  deliver(operation == 'deliver_and_forget')
end

if operation == 'withdraw' and state then
  write()
  keep(task, now)
  deliver(true)
end

return {}
