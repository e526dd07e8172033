-- Walks a route, chases a target that comes near, and goes back when it gets away. Start it with `fsm: patrol`.
Script.Param("route", {}, { doc = "A list of [x, y, z]" })
Script.Param("target", "Player", { type = "object" })
Script.Param("sight", 4, { min = 0, doc = "It gives chase within this many metres" })
Script.Param("leash", 6, { min = 0, doc = "It gives up beyond this many metres" })
Script.Param("walk_speed", 2, { min = 0, doc = "Metres per second" })
Script.Param("run_speed", 3.5, { min = 0, doc = "Metres per second" })

local REACH = 1 -- It stops this far from the target.

local M = {}

function M.OnCreate(self)
  self.waypoints, self.next_waypoint = {}, 1
  for i, point in ipairs(self.route) do self.waypoints[i] = Vector3.new(unpack(point)) end
  self.waypoints[1] = self.waypoints[1] or self.object:GetPosition()
end

local function say(self, text)
  print(("%.2f s: %s %s"):format(Time.Time(), self.object:GetName(), text))
end

local function distance_to(self, point)
  return self.object:GetPosition():Distance(point)
end

-- Gives whether it has arrived.
local function move_towards(self, goal, step)
  local arrives = distance_to(self, goal) <= step
  if not arrives then self.object:LookAt(goal) end
  self.object:SetPosition(self.object:GetPosition():MoveTowards(goal, step))
  return arrives
end

-- Where the target is, level with the guard, or nil if it is out of sight.
local function spot(self)
  if not GameObject.Exists(self.target) then return nil end
  local point = self.target:GetPosition()
  point.y = self.object:GetPosition().y
  return distance_to(self, point) <= self.sight and point or nil
end

M.patrol = {}

function M.patrol.enter(self)
  say(self, "patrols")
end

function M.patrol.update(self, fsm, _, _, dt)
  if spot(self) then
    fsm:Request("chase", { post = self.object:GetPosition() })
  elseif move_towards(self, self.waypoints[self.next_waypoint], self.walk_speed * dt) then
    self.next_waypoint = self.next_waypoint % #self.waypoints + 1
  end
end

-- Its data has `post`, the point at which it left the route.
M.chase = {}

function M.chase.enter(self)
  say(self, "gives chase")
end

function M.chase.update(self, fsm, data, _, dt)
  local point = spot(self)
  if not point or distance_to(self, data.post) > self.leash then
    fsm:Request("go_back", data)
  elseif distance_to(self, point) > REACH then
    move_towards(self, point, self.run_speed * dt)
  end
end

-- Takes over the chase's data.
M.go_back = {}

function M.go_back.enter(self)
  say(self, "goes back")
end

function M.go_back.update(self, fsm, data, time, dt)
  if time < 0.5 then return end -- It looks around first.
  if move_towards(self, data.post, self.walk_speed * dt) then fsm:Request("patrol") end
end

-- Whoever asks, it starts no chase until it is back, or a target at the end of its leash would hold it there.
function M.go_back.can_transition(_, to)
  return to ~= "chase"
end

return M
