"""What trusted Lua may ask about input. It reads keys and text from shared memory."""

from pyglm import glm

from venus._features.input.bindings import Bindings, as_data, from_data
from venus._features.input.controls import Controls
from venus._features.input.pointers import Pointer, Pointers
from venus._vm.wire import Wire, to_text


class InputRequests:
    def __init__(self, controls: Controls, bindings: Bindings, pointers: Pointers, wire: Wire) -> None:
        self._controls, self._pointers, self._wire = controls, pointers, wire
        self._bindings, self._unknown = bindings, Pointer()

    def require_name(self, name: bytes) -> None:
        self._controls.require_name(to_text(name))

    def bindings(self, action: bytes) -> bytes:
        return self._wire.encode(as_data(self._bindings.get(to_text(action))))

    def bind(self, mod: bytes, file: bytes, line: int, action: bytes, keys: bytes) -> None:
        self._bindings.bind(to_text(action), from_data(self._wire.decode(keys)), to_text(mod), (to_text(file), line))

    def reset_bindings(self, mod: bytes, file: bytes, line: int) -> None:
        self._bindings.reset(to_text(mod), (to_text(file), line))

    def pointer_position(self, source: bytes) -> bytes:
        return self._wire.encode(glm.dvec2(*self._pointer(source).at or (0, 0)))

    def pointer_delta(self, source: bytes) -> bytes:
        pointer = self._pointer(source)
        return self._wire.encode(glm.dvec2(*(pointer.step_delta if self._pointers.stepping else pointer.delta)))

    def pointer_target(self, source: bytes) -> int:
        target = self._pointer(source).target
        return target.slot if target and not target.doomed else 0

    def _pointer(self, source: bytes) -> Pointer:
        """One that has never been heard of is at rest in the corner."""
        return self._pointers.by_source.get(to_text(source)) or self._unknown
