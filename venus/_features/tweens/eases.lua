-- The curves that a tween can follow, by name. Each takes 0 to 0 and 1 to 1, and may overshoot in between.
local cos, exp, sin, PI = math.cos, math.exp, math.sin, math.pi

local TEN_DOUBLINGS = 10 * math.log(2)
-- A back overshoots by a tenth with the first, and in and out with the second.
local PULL, HALF_PULL = 1.70158, 1.70158 * 1.525
local BOUNCE = 2.75

local function expo(t)
  return t > 0 and exp(TEN_DOUBLINGS * (t - 1)) or 0
end

local function back(t, pull)
  return t * t * (t + pull * (t - 1))
end

local function elastic(t, period)
  return expo(t) * sin(((1 - t) / period + 0.25) * 2 * PI)
end

-- Four arcs, each a quarter as high as the one before.
local function bounce(t)
  local x = (1 - t) * BOUNCE
  if x < 1 then return 1 - x * x end
  local middle, half = 2.625, 0.125
  if x < 2 then middle, half = 1.5, 0.5 elseif x < 2.5 then middle, half = 2.25, 0.25 end
  return half * half - (x - middle) * (x - middle)
end

-- Each eases in. The second, if there is one, is for going in and out.
local CURVES = {
  quad = { function(t) return t * t end },
  cubic = { function(t) return t * t * t end },
  sine = { function(t) return t < 1 and 1 - cos(t * PI / 2) or 1 end },
  expo = { expo },
  back = { function(t) return (back(t, PULL)) end, function(t) return (back(t, HALF_PULL)) end },
  elastic = { function(t) return (elastic(t, 0.3)) end, function(t) return (elastic(t, 0.45)) end },
  bounce = { bounce },
}

local eases = { linear = function(t) return t end }

for name, curves in pairs(CURVES) do
  local whole, half = curves[1], curves[2] or curves[1]
  eases["in_" .. name] = whole
  eases["out_" .. name] = function(t) return 1 - whole(1 - t) end
  eases["in_out_" .. name] = function(t)
    if t < 0.5 then return half(2 * t) / 2 end
    return 1 - half(2 - 2 * t) / 2
  end
end

return eases
