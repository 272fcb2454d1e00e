"""Many races at once, stepped on all cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._core import INFO, METADATA, Core, Facts, Floats, Frame, whole_number

_AUTORESET = {"autoreset_mode": AutoresetMode.NEXT_STEP}


class RaceVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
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
        self._core = Core(options, render_mode, num_envs, threads)
        self.num_envs = self._core.count
        self.render_mode = render_mode
        self.metadata = self._core.metadata | _AUTORESET
        self.single_observation_space = self._core.observation_space
        self.single_action_space = self._core.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.sensor_slices = self._core.slices
        """Where each sensor lies in an observation."""

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """Begin episodes, with `seed`, `seed + 1` and so on, or with one seed for each.

        `options` are those of `RaceEnv.reset`, and `reset_mask` to reset only some.
        """
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", [True] * self.num_envs), bool)
        if isinstance(seed, Sequence):
            seeds = [None if it is None else whole_number("seed", it, least=0) for it in seed]
        elif seed is None:
            seeds = [None] * self.num_envs
        else:
            first = whole_number("seed", seed, least=0)
            super().reset(seed=first)
            seeds = list(range(first, first + self.num_envs))
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise ValueError(f"seed and reset_mask must be for {self.num_envs} environments")
        observations, facts = self._core.reset(chosen.tolist(), seeds, options)
        return observations, _info(facts)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        shape = (self.num_envs, self._core.action_size)
        observations, facts = self._core.step(actions, shape, resets_when_done=True)
        return observations, facts[:, 0], facts[:, 1] > 0, facts[:, 2] > 0, _info(facts)

    def expert_action(self) -> Floats:
        """Return what unstuck would do now in each race."""
        return self._core.expert()

    def sensors(self) -> list[dict[str, float | list[float]]]:
        """Return all of SCR's sensors in each race, in SCR's units."""
        return self._core.sensors()

    def render(self) -> tuple[Frame, ...] | None:
        return tuple(self._core.frames()) if self.render_mode else None


def _info(facts: Facts) -> dict[str, Any]:
    """Return the columns by name, each with the mask that Gymnasium's wrappers look for."""
    info: dict[str, Any] = {}
    masks = np.ones((len(INFO), len(facts)), bool)
    for (name, kind), column, mask in zip(INFO.items(), facts.T[3:], masks, strict=True):
        info[name], info[f"_{name}"] = column.astype(kind), mask
    return info
