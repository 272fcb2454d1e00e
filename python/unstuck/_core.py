"""What the single, the vector and the parallel environment share."""

import os
import secrets
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Space, flatdim
from gymnasium.vector import VectorEnv
from numpy.typing import ArrayLike, NDArray

from ._draw import draw
from ._native import Simulator
from .options import Options, origin_of, refuse_unknown

Floats: TypeAlias = NDArray[np.float32]
Facts: TypeAlias = NDArray[np.float64]
Frame: TypeAlias = NDArray[np.uint8]
Outcome: TypeAlias = tuple[Floats, Facts, Frame | None]
Observation: TypeAlias = Any
"""An array of sensors, or with a camera a dict of `sensors` and `camera`."""
Readings: TypeAlias = dict[str, float | list[float]]
Columns: TypeAlias = dict[str, Floats]
Figures: TypeAlias = dict[str, float | Floats]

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
"""The columns of the facts that follow reward, terminated and truncated. The last is the ending."""

METADATA = {"render_modes": ["rgb_array"], "render_fps": 50}
_SEED_BITS = 64
_LEAST_SPACING_M = 0.01


class Core:
    """A native simulator, with its arguments checked and its spaces worked out.

    Arrays and lists have a row for each learner of each race.
    """

    def __init__(
        self,
        options: Options,
        render_mode: str | None,
        count: int = 1,
        threads: int | None = None,
        learners: int = 1,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is {render_mode!r}, and must be 'rgb_array' or None")
        self.options = options
        self.count = whole_number("num_envs", count, least=1)
        threads = _cores() if threads is None else whole_number("threads", threads, least=1)
        seeds = [secrets.randbits(_SEED_BITS) for _ in range(self.count)]
        self._simulator = Simulator(options, seeds, threads, learners)

        readings = dict(self._simulator.sensors()[0])
        self.slices: dict[str, slice] = {}
        self._size = 0
        for name in options.sensors:
            self.slices[name] = slice(self._size, self._size + len(readings[name]))
            self._size += len(readings[name])
        self.action_size = flatdim(self.action_space())
        self.metadata = METADATA | {"render_fps": 1 / options.step_seconds}

    def observation_space(self) -> Space[Observation]:
        sensors = Box(-Simulator.BOUND, Simulator.BOUND, (self._size,))
        if self.options.camera is None:
            return sensors
        return Dict(sensors=sensors, camera=Box(0, 255, (*self.options.camera, 3), np.uint8))

    def action_space(self) -> Space[Any]:
        if self.options.gears == "manual":
            low, high = [-1, 0, 0, -1, 0], [1, 1, 1, self._simulator.top_gear(), 1]
        elif self.options.pedals == "one":
            low, high = [-1, -1], [1, 1]
        else:
            low, high = [-1, -1, 0], [1, 1, 1]
        return Box(np.array(low, np.float32), np.array(high, np.float32))

    def reset(
        self, chosen: Sequence[bool], seeds: Sequence[int | None], options: Mapping[str, Any]
    ) -> Outcome:
        refuse_unknown("option for a reset", options, ["start", "track"])
        origin = origin_of(options["start"]) if "start" in options else None
        track = None
        if "track" in options:
            tracks, name = self.options.tracks, str(options["track"])
            refuse_unknown("track in this environment", [name], tracks)
            track = tracks.index(name)
        seeds = [None if seed is None else seed % 2**_SEED_BITS for seed in seeds]
        return self._simulator.reset(chosen, seeds, origin, track)

    def step(self, actions: Floats, *, resets_when_done: bool = False) -> Outcome:
        return self._simulator.step(actions.reshape(-1, self.action_size), resets_when_done)

    def actions(self, given: ArrayLike, *rows: int) -> Floats:
        """Return one action, or that many, as a checked array."""
        try:
            array = np.asarray(given, np.float32)
        except (TypeError, ValueError, OverflowError) as cause:
            raise ValueError(f"the action is not an array of numbers: {cause}") from None
        if array.shape != (shape := (*rows, self.action_size)):
            raise ValueError(f"the action has shape {array.shape}, and must have {shape}")
        return array

    def observation(self, outcome: Outcome, row: int | slice) -> Observation:
        sensors, _, pictures = outcome
        if pictures is None or self.options.camera is None:
            return sensors[row]
        return {
            "sensors": sensors[row],
            "camera": pictures.reshape(-1, *self.options.camera, 3)[row],
        }

    def result(self, outcome: Outcome, row: int) -> tuple[float, bool, bool, dict[str, Any]]:
        """Return one learner's reward, terminated, truncated and info."""
        reward, terminated, truncated, *facts, ending = outcome[1][row].tolist()
        info = {name: kind(fact) for (name, kind), fact in zip(INFO.items(), facts, strict=True)}
        if self.options.report_ending:
            info["ending"] = Simulator.ENDINGS[int(ending)]
        return reward, bool(terminated), bool(truncated), info

    def expert(self) -> Floats:
        return self._simulator.expert()[:, : self.action_size]

    def sensors(self) -> list[Readings]:
        return [by_name(readings) for readings in self._simulator.sensors()]

    def geometry(self, spacing: float) -> list[Columns]:
        if not (isinstance(spacing, Real) and spacing >= _LEAST_SPACING_M):
            raise ValueError(f"spacing is {spacing!r}, and must be {_LEAST_SPACING_M} m or more")
        return [_columns(table) for table in self._simulator.geometry(spacing)]

    def figures(self) -> list[Figures]:
        return [
            {name: it.item() if len(it) == 1 else it for name, it in _columns(table).items()}
            for table in self._simulator.figures()
        ]

    def states(self) -> list[Columns]:
        return [_columns(table) for table in self._simulator.states()]

    def frames(self, learner: int = 0) -> list[Frame]:
        return [draw(*scenery) for scenery in self._simulator.scenery(learner)]

    def close(self) -> None:
        """Offline there is nothing to let go of."""


def offline(keywords: Mapping[str, Any]) -> Options:
    """Return the options of an environment that the real games cannot run."""
    options = Options.of(keywords)
    if options.real:
        raise ValueError(
            "real=True takes one learner in one race: use gymnasium.make, or make_vec with "
            'vectorization_mode="async"'
        )
    return options


def seed_from_own_generator(env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]) -> int | None:
    """Return a seed from `np_random` if the user has set that, which Gymnasium marks with -1."""
    return int(env.np_random.integers(2**63)) if env.np_random_seed == -1 else None


def whole_number(name: str, value: object, *, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}, and must be a whole number from {least}")
    return int(value)


def by_name(readings: Sequence[tuple[str, list[float]]]) -> Readings:
    return {name: values[0] if len(values) == 1 else values for name, values in readings}


def _columns(table: Sequence[tuple[str, list[float]]]) -> Columns:
    return {name: np.array(values, np.float32) for name, values in table}


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
