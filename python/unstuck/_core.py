"""What the single and the vector environment share."""

import os
import secrets
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from ._draw import draw
from ._native import Simulator
from .options import Options, origin_of, refuse_unknown

Floats: TypeAlias = NDArray[np.float32]
Facts: TypeAlias = NDArray[np.float64]
Frame: TypeAlias = NDArray[np.uint8]

INFO: dict[str, type] = {
    "is_success": bool,
    "time_s": float,
    "distance_m": float,
    "laps": int,
    "last_lap_s": float,
    "best_lap_s": float,
    "damage": float,
    "position": int,
}
"""The columns of the facts that follow reward, terminated and truncated."""

METADATA = {"render_modes": ["rgb_array"], "render_fps": 50}
_SEED_BITS = 64


class Core:
    """A native simulator, with its arguments checked and its spaces worked out."""

    def __init__(
        self, keywords: Mapping[str, Any], render_mode: str | None, count: int, threads: int | None
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is {render_mode!r}, and must be 'rgb_array' or None")
        self.options = Options.of(keywords)
        self.count = whole_number("num_envs", count, least=1)
        threads = _cores() if threads is None else whole_number("threads", threads, least=1)
        seeds = [secrets.randbits(_SEED_BITS) for _ in range(self.count)]
        self._simulator = Simulator(self.options, seeds, threads)

        readings = dict(self._simulator.sensors()[0])
        self.slices: dict[str, slice] = {}
        size = 0
        for name in self.options.sensors:
            self.slices[name] = slice(size, size := size + len(readings[name]))
        self.observation_space = Box(-Simulator.BOUND, Simulator.BOUND, (size,))

        if self.options.gears == "manual":
            low, high = [-1, 0, 0, -1, 0], [1, 1, 1, self._simulator.top_gear(), 1]
        else:
            low, high = [-1, -1, 0], [1, 1, 1]
        self.action_space = Box(np.array(low, np.float32), np.array(high, np.float32))
        self.action_size = len(low)
        self.metadata = METADATA | {"render_fps": 1 / self.options.step_seconds}

    def reset(
        self, chosen: Sequence[bool], seeds: Sequence[int | None], options: Mapping[str, Any]
    ) -> tuple[Floats, Facts]:
        refuse_unknown("option for a reset", options, ["start", "track"])
        origin = origin_of(options["start"]) if "start" in options else None
        track = None
        if "track" in options:
            tracks, name = self.options.tracks, str(options["track"])
            refuse_unknown("track in this environment", [name], tracks)
            track = tracks.index(name)
        seeds = [None if seed is None else seed % 2**_SEED_BITS for seed in seeds]
        return self._simulator.reset(chosen, seeds, origin, track)

    def step(
        self, actions: ArrayLike, shape: tuple[int, ...], *, resets_when_done: bool
    ) -> tuple[Floats, Facts]:
        try:
            array = np.asarray(actions, np.float32)
        except (TypeError, ValueError, OverflowError) as cause:
            raise ValueError(f"the action is not an array of numbers: {cause}") from None
        if array.shape != shape:
            raise ValueError(f"the action has shape {array.shape}, and must have {shape}")
        return self._simulator.step(array.reshape(self.count, -1), resets_when_done)

    def expert(self) -> Floats:
        return self._simulator.expert()[:, : self.action_size]

    def sensors(self) -> list[dict[str, float | list[float]]]:
        return [
            {name: values[0] if len(values) == 1 else values for name, values in readings}
            for readings in self._simulator.sensors()
        ]

    def frames(self) -> list[Frame]:
        return [draw(*scenery) for scenery in self._simulator.scenery()]


def whole_number(name: str, value: object, *, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}, and must be a whole number from {least}")
    return int(value)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
