-- Samples clips, mixes them and chains the nodes. It is a kernel: see `_vm/kernel.py`.
-- `_models/curves.py` and `_models/rig.py` have the layouts, and vouch for every index in them.
local ffi = require("ffi")

local cast, copy, Doubles, Indices = ffi.cast, ffi.copy, ffi.typeof("double *"), ffi.typeof("int64_t *")
local abs, atan2, cos, floor, max, min = math.abs, math.atan2, math.cos, math.floor, math.max, math.min
local sin, sqrt, tonumber = math.sin, math.sqrt, tonumber

local SLACK, TINY = 1e-6, 1e-150

-- For each list of times, the key that the time has reached and its share of the way to the next.
local function find_keys(numbers, ends, count, time, found)
  for list = 0, 2 * count - 1, 2 do
    local first, last = tonumber(ends[list]), tonumber(ends[list + 1])
    local low, high = first, last
    while low < high do
      local middle = floor((low + high + 1) / 2)
      if numbers[middle] <= time + SLACK then low = middle else high = middle - 1 end
    end
    local span = numbers[min(low + 1, last)] - numbers[low]
    found[list], found[list + 1] = low - first, min(max(time - numbers[low], 0), span) / max(span, TINY)
  end
end

local function sample_arcs(numbers, curves, count, found, state)
  for at = 0, 3 * count - 1, 3 do
    local key = found + 2 * curves[at]
    local terms, out = numbers + curves[at + 2] + 9 * key[0], state + curves[at + 1]
    local angle = terms[8] * key[1]
    local c, s = cos(angle), sin(angle)
    out[0], out[1] = terms[0] * c + terms[4] * s, terms[1] * c + terms[5] * s
    out[2], out[3] = terms[2] * c + terms[6] * s, terms[3] * c + terms[7] * s
  end
end

local function sample_lines(numbers, curves, count, found, state)
  for at = 0, 3 * count - 1, 3 do
    local key = found + 2 * curves[at]
    local terms, out, u = numbers + curves[at + 2] + 6 * key[0], state + curves[at + 1], key[1]
    out[0], out[1], out[2] = terms[0] + terms[3] * u, terms[1] + terms[4] * u, terms[2] + terms[5] * u
  end
end

local function sample_cubics(numbers, curves, count, found, state)
  for at = 0, 3 * count - 1, 3 do
    local key = found + 2 * curves[at]
    local terms, u = numbers + curves[at + 2] + 4 * key[0], key[1]
    state[curves[at + 1]] = terms[0] + u * (terms[1] + u * (terms[2] + u * terms[3]))
  end
end

local function normalize(places, count, state)
  for at = 0, count - 1 do
    local q = state + places[at]
    local length = max(sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), TINY)
    q[0], q[1], q[2], q[3] = q[0] / length, q[1] / length, q[2] / length, q[3] / length
  end
end

-- A track is the two addresses of its clip, and its time.
local function sample(track, size, found, state)
  local numbers, counts = cast(Doubles, track[0]), cast(Indices, track[1])
  local lists, arcs, lines, cubics = tonumber(counts[0]), tonumber(counts[1]), tonumber(counts[2]), tonumber(counts[3])
  local curves = counts + 5 + 2 * lists
  copy(state, numbers, 8 * size)
  find_keys(numbers, counts + 5, lists, track[2], found)
  sample_arcs(numbers, curves, arcs, found, state)
  sample_lines(numbers, curves + 3 * arcs, lines, found, state)
  sample_cubics(numbers, curves + 3 * (arcs + lines), cubics, found, state)
  normalize(curves + 3 * (arcs + lines + cubics), tonumber(counts[4]), state)
end

-- Takes `state` that share of the way to `other`.
local function blend(state, other, nodes, size, u)
  for at = 0, 10 * nodes - 1, 10 do
    local a, b = state + at, other + at
    a[0], a[1], a[2] = a[0] + (b[0] - a[0]) * u, a[1] + (b[1] - a[1]) * u, a[2] + (b[2] - a[2]) * u
    a[7], a[8], a[9] = a[7] + (b[7] - a[7]) * u, a[8] + (b[8] - a[8]) * u, a[9] + (b[9] - a[9]) * u
    local dot = a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6]
    local sine = sqrt(max(1 - dot * dot, TINY))
    local angle = atan2(sine, abs(dot)) * u
    -- The sign of `dot` picks the shorter way round, with no branch.
    local to = sin(angle) / sine * ((dot + TINY) / abs(dot + TINY))
    local from = cos(angle) - to * dot
    a[3], a[4] = a[3] * from + b[3] * to, a[4] * from + b[4] * to
    a[5], a[6] = a[5] * from + b[5] * to, a[6] * from + b[6] * to
  end
  for at = 10 * nodes, size - 1 do state[at] = state[at] + (other[at] - state[at]) * u end
end

local function compose(state, nodes, pose)
  for node = 0, nodes - 1 do
    local s, m = state + 10 * node, pose + 16 * node
    local x, y, z, w, sx, sy, sz = s[3], s[4], s[5], s[6], s[7], s[8], s[9]
    m[0], m[1], m[2], m[3] = (1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - w * z) * sy, 2 * (x * z + w * y) * sz, s[0]
    m[4], m[5], m[6], m[7] = 2 * (x * y + w * z) * sx, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - w * x) * sz, s[1]
    m[8], m[9], m[10], m[11] = 2 * (x * z - w * y) * sx, 2 * (y * z + w * x) * sy, (1 - 2 * (x * x + y * y)) * sz, s[2]
    m[12], m[13], m[14], m[15] = 0, 0, 0, 1
  end
end

-- Puts a column of a node's matrix into the space around its parent.
local function lift(p, column, w)
  local x, y, z = column[0], column[4], column[8]
  column[0] = p[0] * x + p[1] * y + p[2] * z + p[3] * w
  column[4] = p[4] * x + p[5] * y + p[6] * z + p[7] * w
  column[8] = p[8] * x + p[9] * y + p[10] * z + p[11] * w
end

local function chain(links, count, pose)
  for at = 0, 2 * count - 1, 2 do
    local own, parent = pose + 16 * links[at], pose + 16 * links[at + 1]
    lift(parent, own, 0)
    lift(parent, own + 1, 0)
    lift(parent, own + 2, 0)
    lift(parent, own + 3, 1)
  end
end

-- For each instance, `jobs` has a count of tracks, and then each track with its share of the mix up to it.
return function(instances, jobs, nodes, weights, link_count, fixed_count, links, fixed, scratch, poses, all_weights)
  local size, job, state = 10 * nodes + weights, cast(Doubles, jobs), cast(Doubles, scratch)
  local other, found = state + size, state + 2 * size
  links, fixed = cast(Indices, links), cast(Doubles, fixed)
  for instance = 0, instances - 1 do
    local pose = cast(Doubles, poses) + 16 * nodes * instance
    sample(job + 1, size, found, state)
    for at = 5, 4 * job[0], 4 do
      sample(job + at, size, found, other)
      blend(state, other, nodes, size, job[at + 3])
    end
    compose(state, nodes, pose)
    for at = 0, 17 * fixed_count - 1, 17 do copy(pose + 16 * fixed[at], fixed + at + 1, 128) end
    chain(links, link_count, pose)
    copy(cast(Doubles, all_weights) + weights * instance, state + 10 * nodes, 8 * weights)
    job = job + 1 + 4 * job[0]
  end
end
