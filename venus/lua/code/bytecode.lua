-- Reads LuaJIT's instructions, and assembles the few small functions that no Lua text could give.
local util = require("jit.util")

local band, char, rshift, funcbc = bit.band, string.char, bit.rshift, util.funcbc

local NAMES, OPCODES = {}, {}
for name in ([[
  ISLT ISGE ISLE ISGT ISEQV ISNEV ISEQS ISNES ISEQN ISNEN ISEQP ISNEP ISTC ISFC IST ISF ISTYPE ISNUM MOV NOT UNM LEN
  ADDVN SUBVN MULVN DIVVN MODVN ADDNV SUBNV MULNV DIVNV MODNV ADDVV SUBVV MULVV DIVVV MODVV POW CAT KSTR KCDATA KSHORT
  KNUM KPRI KNIL UGET USETV USETS USETN USETP UCLO FNEW TNEW TDUP GGET GSET TGETV TGETS TGETB TGETR TSETV TSETS TSETB
  TSETM TSETR CALLM CALL CALLMT CALLT ITERC ITERN VARG ISNEXT RETM RET RET0 RET1 FORI JFORI FORL IFORL JFORL ITERL
  IITERL JITERL LOOP ILOOP JLOOP JMP
]]):gmatch("%u%w+") do
  OPCODES[name], NAMES[#NAMES + 1] = #NAMES, name
end
-- LuaJIT turns the one into the other as it runs, so both read alike.
NAMES[OPCODES.ITERN + 1], NAMES[OPCODES.ISNEXT + 1] = "ITERC", "JMP"

local MODES = {
  [0] = "none", "written", "base", "slot", "base", "upvalue", "literal", "signed", "primitive", "number", "string",
  "table", "function", "jump", "cdata",
}
local HEADER, HAS_INNER, TAKES_VARARGS = string.dump(function() end, true):sub(1, 5), 1, 2

local bytecode = { OPCODES = OPCODES }

---@class Instruction
---@field op string
---@field a integer
---@field b integer
---@field c integer the last operand, of 8 bits if there is a `b` and else of 16
---@field to integer? where it jumps
---@field mode_a string
---@field mode_b string
---@field mode_c string

-- A prototype with the same code, as it was before the JIT patched its loops.
function bytecode.clean(proto)
  return util.funcinfo(assert(loadstring(string.dump(proto)))).proto
end

-- Fills `into`, and gives it. Past the last instruction, gives nil.
---@return Instruction?
function bytecode.read(clean, pc, into)
  local word, mode = funcbc(clean, pc)
  if not word then return nil end
  into.op, into.a, into.b = NAMES[band(word, 255) + 1], band(rshift(word, 8), 255), rshift(word, 24)
  into.mode_a, into.mode_b = MODES[band(mode, 7)], MODES[band(rshift(mode, 3), 15)]
  into.mode_c = MODES[band(rshift(mode, 7), 15)]
  into.c = band(rshift(word, 16), into.mode_b == "none" and 0xffff or 255)
  into.to = into.mode_c == "jump" and pc + 1 + into.c - 0x8000 or nil
  return into
end

---@return Instruction[]
function bytecode.read_all(clean)
  local list = {}
  for pc = 1, util.funcinfo(clean).bytecodes - 1 do list[pc] = bytecode.read(clean, pc, {}) end
  return list
end

-- Whether an instruction of that name leaves the function.
function bytecode.leaves(op)
  return op == "CALLT" or op == "CALLMT" or op:sub(1, 3) == "RET"
end

local function short(n)
  return char(n % 256, rshift(n, 8))
end

local function varying(n)
  return n < 128 and char(n) or char(n % 128 + 128) .. varying(rshift(n, 7))
end

---@class Assembly
---@field size integer of its frame
---@field params integer?
---@field varargs boolean?
---@field captures integer[] one for each upvalue, as `internals.capture` reads them
---@field inner Assembly? its one constant
---@field code { [1]: string, [2]: integer, [3]: integer, [4]: integer? }[] a name, then `a`, `c` and any `b`

---@param given Assembly
local function assemble(given)
  local flags = (given.inner and HAS_INNER or 0) + (given.varargs and TAKES_VARARGS or 0)
  local parts = { char(flags, given.params or 0, given.size, #given.captures, given.inner and 1 or 0, 0, #given.code) }
  for _, each in ipairs(given.code) do
    parts[#parts + 1] = char(OPCODES[each[1]], each[2]) .. short(each[3] + 256 * (each[4] or 0))
  end
  for _, capture in ipairs(given.captures) do parts[#parts + 1] = short(capture) end
  local record = table.concat(parts) .. (given.inner and "\0" or "")
  return (given.inner and assemble(given.inner) or "") .. varying(#record) .. record
end

-- Gives the function, whose upvalues are all nil. It is never compiled.
---@param given Assembly
function bytecode.assemble(given)
  local fn = assert(loadstring(HEADER .. assemble(given) .. "\0", "=[venus] assembled"))
  jit.off(fn, true)
  return fn
end

return bytecode
