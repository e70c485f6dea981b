"""Functions for the worker's tests to run."""

import os
from fractions import Fraction
from pathlib import Path

from splitdice.errors import RulesError


def process_id():
    return os.getpid()


def numbers():
    import numpy as np

    print("A stray print must not corrupt the reply.")
    return {"array": np.arange(3), "scalar": np.float32(0.5), "fraction": Fraction(1, 4)}


def niceness():
    return os.nice(0)


def spin(started=None):
    if started:
        Path(started).touch()
    while True:
        pass


def spin_deafly():
    sum(range(10**14))


def hoard():
    return len(bytearray(1 << 31))


def refuse():
    raise RulesError("Too high.", "house.toml", "tracks.red", 3)


def crash():
    return 1 / 0
