"""Many races at once, stepped on all cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._core import (
    INFO,
    METADATA,
    Columns,
    Core,
    Facts,
    Figures,
    Floats,
    Frame,
    Observation,
    Readings,
    offline,
    seed_from_own_generator,
    whole_number,
)
from ._native import Simulator

_AUTORESET = {"autoreset_mode": AutoresetMode.NEXT_STEP}
_ALL = slice(None)
_ENDINGS = np.array(Simulator.ENDINGS, object)


class RaceVectorEnv(VectorEnv[Observation, Floats, NDArray[Any]]):
    """What `gymnasium.make_vec` gives. It takes the keywords of `Options`.

    It steps `num_envs` episodes on `threads` threads (by default, one for each core) with the GIL
    released. The step after an episode's last resets it.
    """

    metadata = METADATA | _AUTORESET

    def __init__(
        self,
        num_envs: int = 1,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._core = Core(offline(options), render_mode, num_envs, threads)
        self.num_envs = self._core.count
        self.render_mode = render_mode
        self.metadata = self._core.metadata | _AUTORESET
        self.single_observation_space = self._core.observation_space()
        self.single_action_space = self._core.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.sensor_slices = self._core.slices
        """Where each sensor lies in an observation."""

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin episodes, with `seed`, `seed + 1` and so on, or with one seed for each.

        `options` are those of `RaceEnv.reset`, and `reset_mask` to reset only some.
        """
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", [True] * self.num_envs), bool)
        if isinstance(seed, Sequence):
            seeds = [None if it is None else whole_number("seed", it, least=0) for it in seed]
        elif seed is None:
            seeds = [seed_from_own_generator(self) for _ in range(self.num_envs)]
        else:
            first = whole_number("seed", seed, least=0)
            super().reset(seed=first)
            seeds = list(range(first, first + self.num_envs))
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise ValueError(f"seed and reset_mask must be for {self.num_envs} environments")
        outcome = self._core.reset(chosen.tolist(), seeds, options)
        return self._core.observation(outcome, _ALL), self._info(outcome[1], chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        outcome = self._core.step(self._core.actions(actions, self.num_envs), resets_when_done=True)
        observations, facts = self._core.observation(outcome, _ALL), outcome[1]
        info = self._info(facts, np.ones(self.num_envs, bool))
        return observations, facts[:, 0], facts[:, 1] > 0, facts[:, 2] > 0, info

    def expert_action(self) -> Floats:
        """Return what unstuck would do now in each race."""
        return self._core.expert()

    def sensors(self) -> list[Readings]:
        """Return `RaceEnv.sensors` of each race."""
        return self._core.sensors()

    def track_geometry(self, spacing: float = 2.0) -> list[Columns]:
        """Return `RaceEnv.track_geometry` of each race."""
        return self._core.geometry(spacing)

    def car_figures(self) -> list[Figures]:
        """Return `RaceEnv.car_figures` of each race."""
        return self._core.figures()

    def car_states(self) -> list[Columns]:
        """Return `RaceEnv.car_states` of each race."""
        return self._core.states()

    def render(self) -> tuple[Frame, ...] | None:
        return tuple(self._core.frames()) if self.render_mode else None

    def _info(self, facts: Facts, mask: NDArray[np.bool_]) -> dict[str, Any]:
        """Return the columns by name, each with the mask that Gymnasium's wrappers look for."""
        info: dict[str, Any] = {}
        for (name, kind), column in zip(INFO.items(), facts.T[3:-1], strict=True):
            info[name], info[f"_{name}"] = column.astype(kind), mask.copy()
        if self._core.options.report_ending:
            info["ending"], info["_ending"] = _ENDINGS[facts[:, -1].astype(int)], mask.copy()
        return info
