-- Lua's own functions and `string`, as far as the sandbox has them. The language server can only turn off a whole
-- library, so these take the place of its own two.
-- luacheck: ignore

---The script's own globals.
---@class _G
_G = {}

---@type string
_VERSION = "Lua 5.1"

---Raises `message` if `value` is nil or false. Otherwise gives all its arguments.
---@generic T
---@param value T?
---@param message any?
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

---Raises an error. Text gets the place of the function at `level`: 1 is this one, 2 its caller, and 0 none.
---@param message any
---@param level integer?
function error(message, level) end

---Compiles text into a function, or gives nil and the mistake. It works only while a file loads.
---@param text string
---@param name string? ignored
---@param mode string? ignored: it is always text
---@param env table? its globals; by default, the script's own
---@return function?
---@return string? mistake
function load(text, name, mode, env) end

---The same as `load`.
---@param text string
---@param name string? ignored
---@return function?
---@return string? mistake
function loadstring(text, name) end

---A table's metatable, or that one's `__metatable` field. The engine's values give false.
---@param value any
---@return table
function getmetatable(value) end

---For a `for` loop over a list, up to its first nil.
---@generic T: table, V
---@param list T
---@return fun(list: V[], index: integer?): integer, V
---@return T
---@return integer
function ipairs(list) end

---The key after `key`, or the first, with its value; nil at the end.
---@generic K, V
---@param t table<K, V>
---@param key K?
---@return K?
---@return V?
function next(t, key) end

---For a `for` loop over all of a table. The order is fixed only in deterministic mode.
---@generic T: table, K, V
---@param t T
---@return fun(t: table<K, V>, key: K?): K, V
---@return T
function pairs(t) end

---Calls `fn`. Gives true and its results, or false and its error. A limit cannot be caught.
---@param fn function
---@param ... any
---@return boolean ok
---@return any result
---@return any ...
function pcall(fn, ...) end

---Writes its arguments as one line, with tabs between them.
---@param ... any
function print(...) end

---Whether the two are one value, without `__eq`.
---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---`t[key]`, without `__index`.
---@param t table
---@param key any
---@return any
function rawget(t, key) end

---Sets `t[key]`, without `__newindex`.
---@param t table
---@param key any
---@param value any
---@return table
function rawset(t, key, value) end

---The arguments from that position on or, for "#", how many there are.
---@param position integer|"#"
---@param ... any
---@return any
function select(position, ...) end

---Sets or removes a table's metatable, and gives the table.
---@param t table
---@param metatable table?
---@return table
function setmetatable(t, metatable) end

---The number that a value spells, or nil.
---@param value any
---@param base integer? from 2 to 36
---@return number?
function tonumber(value, base) end

---Any value as text.
---@param value any
---@return string
function tostring(value) end

---The name of a value's type. Vectors and handles are "userdata".
---@param value any
---@return "nil"|"number"|"string"|"boolean"|"table"|"function"|"thread"|"userdata"
function type(value) end

---The items of a list, from `i` to `j`.
---@generic T
---@param list T[]
---@param i integer?
---@param j integer?
---@return T ...
function unpack(list, i, j) end

---As `pcall`, but an error first goes through `handler`.
---@param fn function
---@param handler function
---@param ... any
---@return boolean ok
---@return any result
---@return any ...
function xpcall(fn, handler, ...) end

---These are also the methods of every string. Positions count bytes from 1, or back from -1.
---@class stringlib
string = {}

---The codes of the bytes from `i` to `j`.
---@param s string|number
---@param i integer? 1 by default
---@param j integer? `i` by default
---@return integer ...
function string.byte(s, i, j) end

---The string that has these bytes.
---@param ... integer
---@return string
function string.char(...) end

---Where the first match starts and ends, then its captures; nil if there is none.
---@param s string|number
---@param pattern string|number
---@param from integer?
---@param plain boolean? to take the pattern as plain text
---@return integer? first
---@return integer? last
---@return any ...
function string.find(s, pattern, from, plain) end

---Fills in a template, as C's `printf` does.
---@param template string|number
---@param ... any
---@return string
function string.format(template, ...) end

---For a `for` loop over the captures of each match. A save cannot keep the iterator.
---@param s string|number
---@param pattern string|number
---@return fun(): string, ...
function string.gmatch(s, pattern) end

---A copy in which each match is replaced, and how many were.
---@param s string|number
---@param pattern string|number
---@param replacement string|number|table|function
---@param most integer?
---@return string
---@return integer count
function string.gsub(s, pattern, replacement, most) end

---Its length in bytes.
---@param s string|number
---@return integer
function string.len(s) end

---A copy with its ASCII letters in lower case.
---@param s string|number
---@return string
function string.lower(s) end

---The captures of the first match, or all of it; nil if there is none.
---@param s string|number
---@param pattern string|number
---@param from integer?
---@return any ...
function string.match(s, pattern, from) end

---That many copies, joined.
---@param s string|number
---@param count integer
---@param separator (string|number)?
---@return string
function string.rep(s, count, separator) end

---Its bytes, last first.
---@param s string|number
---@return string
function string.reverse(s) end

---The bytes from `i` to `j`.
---@param s string|number
---@param i integer
---@param j integer? -1 by default
---@return string
function string.sub(s, i, j) end

---A copy with its ASCII letters in upper case.
---@param s string|number
---@return string
function string.upper(s) end
