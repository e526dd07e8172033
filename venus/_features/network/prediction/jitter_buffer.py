"""Holds one player's samples on the server until their steps come.

Each step of the server takes the client's next, whether or not that has arrived. A late sample goes in with the next
step, so only a change that is late is mispredicted. The buffer is kept at its depth by shifting which of the client's
steps is next, never by stepping more or less, so no clock gains anything.
"""

from collections import deque

from venus._features.network.prediction.samples import Channels, Sample

_WINDOW = 8
"""The arrivals that the depth is judged by."""
_MOST_SPARE, _CALM_ARRIVALS = 10, 400
# In steps. A shift costs a moving player a correction, so it waits for a rest unless the depth is this far out.
_SHALLOW, _DEEP, _REST = 3, 6, 30
_FAR_TOO_DEEP, _LARGEST_BATCH = 30, 24
# The work that one client may cause, in strokes. It bounds the queue too.
_STEP_ALLOWANCE, _MOST_ALLOWANCE, _SAMPLE_COST = 16, 512, 2


class JitterBuffer:
    def __init__(self, batch: int, levels: int) -> None:
        """`batch` is how many steps a datagram is expected to add. The first `levels` channels are no totals."""
        self.heard = 0
        """The newest step that has arrived."""
        self.step: int | None = None
        """The client's step that the server has last taken."""
        self.quiet = 0
        """For how many steps nothing has been held or has moved."""
        self._queue: deque[Sample] = deque()
        self._strokes, self._applied, self._levels = 0, 0, levels
        self._down: set[int] = set()
        self._channels: Channels = ()
        self._batches = deque([batch] * 3, _WINDOW)
        self._batch = batch
        self._depths: list[int] = []
        self._spare, self._on_time, self._allowance = 1, 0, _MOST_ALLOWANCE

    @property
    def is_in_step(self) -> bool:
        """Whether the server has applied no input from after `step`, as it has for a while after shifting back."""
        return self._applied <= max(self.step or 0, 0)

    def add(self, samples: list[Sample], is_running: bool) -> None:
        """They are newer than any before. What is past the allowance is not `heard`, and so is sent again."""
        if not samples or self._allowance < 0:
            return
        strokes = sum(len(sample.strokes) for sample in samples)
        self._allowance -= strokes + _SAMPLE_COST * len(samples)
        before, self.heard = self.heard, samples[-1].step
        self._queue += samples
        self._strokes += strokes
        if self.step is None:
            self.step = self.heard - self._aim()
        elif is_running:
            self._batches.append(min(self.heard - before, _LARGEST_BATCH))
            self._batch = sorted(self._batches)[(len(self._batches) - 1) // 2]
            self._note_lateness(self.step - before)
            self._keep_depth(self.step)

    def take(self) -> list[Sample]:
        if self.step is None:
            return []
        self.step += 1
        self.quiet += 1
        self._allowance = min(self._allowance + _STEP_ALLOWANCE, _MOST_ALLOWANCE)
        taken, queue = [], self._queue
        while queue and queue[0].step <= self.step:
            sample = queue.popleft()
            self._applied = sample.step
            if sample.strokes or sample.channels != self._channels:
                taken.append(sample)
                self._note(sample)
        if taken or self._down or any(self._channels[: self._levels]):
            self.quiet = 0
        return taken

    def _note(self, sample: Sample) -> None:
        self._strokes -= len(sample.strokes)
        self._channels = sample.channels or self._channels
        for key, kind in sample.strokes:
            (self._down.add if kind else self._down.discard)(key)

    def _aim(self) -> int:
        """The depth as a datagram arrives. It lasts through the loss of the next."""
        return 2 * self._batch + self._spare

    def _note_lateness(self, steps: int) -> None:
        """No depth would have covered an outage, so that adds none."""
        is_late = 0 < steps <= 2 * self._batch
        self._on_time = 0 if is_late else self._on_time + 1
        if is_late:
            self._spare = min(self._spare + self._batch, _MOST_SPARE)
        elif self._on_time % _CALM_ARRIVALS == 0:
            self._spare = max(self._spare - 1, 1)

    def _keep_depth(self, step: int) -> None:
        """By the deepest of several arrivals, which neither loss nor a slow datagram lowers."""
        self._depths.append(self.heard - step)
        del self._depths[:-_WINDOW]
        excess = max(self._depths) - self._aim()
        if excess < _FAR_TOO_DEEP and len(self._depths) < _WINDOW:
            return
        is_resting = self.quiet >= _REST and not self._strokes
        if not -_SHALLOW < excess < _DEEP or (is_resting and not 0 <= excess <= 1):
            self.step = step + excess
            self._depths.clear()
