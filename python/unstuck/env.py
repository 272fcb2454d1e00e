"""One car in one race."""

from typing import Any

import gymnasium
from numpy.typing import ArrayLike

from ._core import INFO, METADATA, Core, Floats, Frame, whole_number


class RaceEnv(gymnasium.Env[Floats, Floats]):
    """`unstuck/Race-v0` and `unstuck/Recovery-v0`. It takes the keywords of `Options`.

    An action is steering (-1 right to 1 left), throttle (negative for reverse) and brake. A deep
    copy goes on from the same moment, and so does a pickle.
    """

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self._core = Core(options, render_mode, count=1, threads=None)
        self.render_mode = render_mode
        self.metadata = self._core.metadata
        self.observation_space = self._core.observation_space
        self.action_space = self._core.action_space
        self.sensor_slices = self._core.slices
        """Where each sensor lies in an observation."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Begin an episode. `options` may hold its `start`, and one of the tracks as `track`."""
        seed = None if seed is None else whole_number("seed", seed, least=0)
        super().reset(seed=seed)
        observations, facts = self._core.reset([True], [seed], options or {})
        return observations[0], _info(facts[0, 3:].tolist())

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        shape = (self._core.action_size,)
        observations, facts = self._core.step(action, shape, resets_when_done=False)
        reward, terminated, truncated, *info = facts[0].tolist()
        return observations[0], reward, bool(terminated), bool(truncated), _info(info)

    def expert_action(self) -> Floats:
        """Return what unstuck would do now, wherever the car is. It changes nothing in the race."""
        action: Floats = self._core.expert()[0]
        return action

    def sensors(self) -> dict[str, float | list[float]]:
        """Return all of SCR's sensors as of the last observation, in SCR's units."""
        return self._core.sensors()[0]

    def render(self) -> Frame | None:
        return self._core.frames()[0] if self.render_mode else None


def _info(facts: list[float]) -> dict[str, Any]:
    return {name: kind(fact) for (name, kind), fact in zip(INFO.items(), facts, strict=True)}
