"""Curves over a clip's share, from 0 to 1."""

import math

import numpy as np


def wave(share: float, times: int = 1, lag: float = 0) -> float:
    return math.sin((share * times - lag) * math.tau)


def keyed(share: float, keys: dict[float, float]) -> float:
    """Eases from each value to the next."""
    whole, part = divmod(float(np.interp(share, list(keys), range(len(keys)))), 1)
    return float(np.interp(whole + part * part * (3 - 2 * part), range(len(keys)), list(keys.values())))


def blink(share: float) -> tuple[float, float, float]:
    return 1, keyed(share, {11 / 16: 1, 12 / 16: 0.1, 13 / 16: 1}), 1
