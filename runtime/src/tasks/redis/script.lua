-- Every operation on the task store, atomic and on the store's own clock. docs/redis.md has the format.

-- The keys share a hash tag with the join keys, and with the sets of each owner.
local task = KEYS[1]
local all = KEYS[2] -- The set of all tasks, scored by expiry.
local fetched = KEYS[3] -- Those of them whose reply a caller has, with the same scores.

local operation = ARGV[1]
local lease = tonumber(ARGV[2]) -- Times are in milliseconds.
local retention = tonumber(ARGV[3])
local join_window = tonumber(ARGV[4])
local capacity = tonumber(ARGV[5])
local share = tonumber(ARGV[6]) -- How many tasks the owner of a new one may hold.
local has_waited = ARGV[7] == '1' -- Whether this is the second try, after the outcome 'overdue'.
local join_key = ARGV[8] -- Empty if no retry may join the task.
local fields = { unpack(ARGV, 9) } -- The names and values of the task, for an operation that writes.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Ends the score of a task whose replica can renew it in a full store, which version 0.1.0 cannot.
local RENEWS_WHEN_FULL = '.5'

local function whole(number)
  return string.format('%.0f', number)
end

-- The store checks `maxmemory` only until a script's first write, and a removal always passes.
-- So the rest of the script may write to a full store. It fails if the store takes no writes at all.
local function write_even_if_full()
  redis.call('ZREM', all, '')
end

-- Whether the store refuses a command with the error `code`. The command must change nothing.
local function refuses(code, ...)
  local answer = redis.pcall(...)
  return type(answer) == 'table' and answer.err ~= nil and string.find(answer.err, code) ~= nil
end

-- It must be asked before any write.
local function is_full()
  return refuses('OOM ', 'SET', all .. ':none', '', 'XX')
end

-- The set of an owner's tasks that have not been fetched, scored by expiry.
local function held_by(owner)
  return string.sub(all, 1, -#'all' - 1) .. 'held:1:' .. owner
end

-- Adds a task to a set, which lasts as long as the last of its tasks.
local function add_until(set, expiry, key)
  redis.call('ZADD', set, expiry, key)
  local last_expiry = redis.call('ZRANGE', set, -1, -1, 'WITHSCORES')[2]
  redis.call('PEXPIREAT', set, whole(math.ceil(tonumber(last_expiry))))
end

-- From now on, the task does not count towards its owner's share.
local function stop_holding(key)
  local owner = redis.call('HGET', key, 'owner')
  if owner then
    redis.call('ZREM', held_by(owner), key)
  end
end

-- Sets when a task and its join key expire. `from` is the latest time at which the task ends.
local function keep(key, from)
  redis.call('PEXPIREAT', key, whole(from + retention))
  redis.call('ZADD', all, whole(from + retention) .. RENEWS_WHEN_FULL, key)
  add_until(held_by(redis.call('HGET', key, 'owner')), whole(from + retention), key)
  local join = redis.call('HGET', key, 'join')
  if join and redis.call('GET', join) == key then
    redis.call('PEXPIREAT', join, whole(from + math.min(join_window, retention)))
  end
end

-- A lease may have run out only because the store took no writes. So the task is 'overdue' first, and
-- is lost if its replica stays silent now that the store takes them. From then on that is fenced off.
local function read(key)
  local version, state, lease_end = unpack(redis.call('HMGET', key, 'version', 'state', 'lease'))
  if version == '1' and state == 'working' and tonumber(lease_end) < now then
    local expiry = redis.call('ZSCORE', all, key) or ''
    if string.sub(expiry, -#RENEWS_WHEN_FULL) ~= RENEWS_WHEN_FULL and is_full() then
      return redis.error_reply('OOM a replica of version 0.1.0 cannot renew its task')
    end
    write_even_if_full()
    if not has_waited then
      return { 'outcome', 'overdue' }
    end
    redis.call('HSET', key, 'state', 'lost', 'updated', whole(now))
    keep(key, now)
  end
  return redis.call('HGETALL', key)
end

local function write()
  redis.call('HSET', task, 'lease', whole(now + lease), unpack(fields))
end

local function remove(key)
  stop_holding(key)
  redis.call('DEL', key)
  redis.call('ZREM', all, key)
  redis.call('ZREM', fetched, key)
end

-- Ends the joining of the task. With `forget` the task goes too, unless a retry has joined it.
local function release(forget)
  local join = redis.call('HGET', task, 'join')
  if join and redis.call('GET', join) == task then
    redis.call('DEL', join)
  end
  if forget and redis.call('HEXISTS', task, 'shared') == 0 then
    remove(task)
  end
end

-- Lets the task give way to a new one.
local function note_fetched()
  local expiry = redis.call('ZSCORE', all, task)
  if expiry then
    add_until(fetched, expiry, task)
  end
end

-- Drops the tasks that have expired, and then fetched ones, oldest first. True once a slot is free.
local function make_room()
  redis.call('ZREMRANGEBYSCORE', all, '-inf', whole(now))
  redis.call('ZREMRANGEBYSCORE', fetched, '-inf', whole(now))
  while redis.call('ZCARD', all) >= capacity do
    local oldest = redis.call('ZRANGE', fetched, 0, 0)[1]
    if not oldest then
      return false
    end
    remove(oldest)
  end
  return true
end

-- Refuses a task, as `set` holds `limit` or more. The answer has the time until expiry frees a slot,
-- unless that depends on when running work ends.
local function refuse(outcome, set, limit)
  local surplus = redis.call('ZCARD', set) - limit
  for _, key in ipairs(redis.call('ZRANGE', set, 0, surplus)) do
    if redis.call('HGET', key, 'state') == 'working' then
      return { 'outcome', outcome }
    end
  end
  local expiry = redis.call('ZRANGE', set, surplus, surplus, 'WITHSCORES')[2]
  if not expiry then
    return { 'outcome', outcome }
  end
  return { 'outcome', outcome, 'wait', whole(math.ceil(tonumber(expiry)) - now) }
end

local function new_field(name)
  for index = 1, #fields, 2 do
    if fields[index] == name then
      return fields[index + 1]
    end
  end
end

if operation == 'reserve' then
  -- The answer to an earlier try may have been lost on the way, or this one may come after its withdrawal.
  if redis.call('EXISTS', task) == 1 then
    return { 'outcome', 'new' }
  end
  local earlier = join_key ~= '' and redis.call('GET', join_key)
  if earlier and redis.call('EXISTS', earlier) == 1 then
    local answer = read(earlier)
    write_even_if_full()
    redis.call('HSET', earlier, 'shared', 1)
    return answer
  end
  if is_full() then
    return { 'outcome', 'out_of_memory' }
  end
  local held = held_by(new_field('owner'))
  redis.call('ZREMRANGEBYSCORE', held, '-inf', whole(now))
  if redis.call('ZCARD', held) >= share then
    return refuse('share_full', held, share)
  end
  if not make_room() then
    return refuse('full', all, capacity)
  end
  write()
  if join_key ~= '' then
    redis.call('SET', join_key, task)
  end
  keep(task, now + lease)
  return { 'outcome', 'new' }
end

if operation == 'get' then
  -- A primary that has been replaced does not have the new tasks, so it must not say that one is unknown.
  if redis.call('EXISTS', task) == 0 and refuses('READONLY', 'ZREM', all, '') then
    return redis.error_reply('READONLY the server is not the primary')
  end
  return read(task)
end

-- The rest is for tasks that the store has taken.
write_even_if_full()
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
  stop_holding(task)
  release(operation == 'deliver_and_forget')
  -- A lost task stays, as its record is what fences its replica off.
  if state == 'ended' then
    note_fetched()
  end
end

if operation == 'withdraw' and state ~= 'ended' then
  write()
  if state then
    keep(task, now)
    release(true)
  else
    -- The reservation may still be on its way, on a connection that was given up. It will find this.
    redis.call('PEXPIRE', task, whole(lease))
  end
end

return {}
