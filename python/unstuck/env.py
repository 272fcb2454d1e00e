"""One car in one race."""

from typing import Any

import gymnasium
from numpy.typing import ArrayLike

from ._core import (
    METADATA,
    Columns,
    Core,
    Figures,
    Floats,
    Frame,
    Observation,
    Readings,
    seed_from_own_generator,
    whole_number,
)
from ._real import RealCore
from .options import Options


class RaceEnv(gymnasium.Env[Observation, Floats]):
    """What `gymnasium.make` gives. It takes the keywords of `Options`.

    An action is steering (-1 right to 1 left), and then one pedal, or throttle (negative for
    reverse) and brake. A deep copy goes on from the same moment, and so does a pickle.
    """

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        chosen = Options.of(options)
        self._core = (RealCore if chosen.real else Core)(chosen, render_mode)
        self.render_mode = render_mode
        self.metadata = self._core.metadata
        self.observation_space = self._core.observation_space()
        self.action_space = self._core.action_space()
        self.sensor_slices = self._core.slices
        """Where each sensor lies in an observation."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode. `options` may hold its `start`, and one of the tracks as `track`."""
        if seed is None:
            seed = seed_from_own_generator(self)
        else:
            seed = whole_number("seed", seed, least=0)
            super().reset(seed=seed)
        outcome = self._core.reset([True], [seed], options or {})
        return self._core.observation(outcome, 0), self._core.result(outcome, 0)[3]

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        outcome = self._core.step(self._core.actions(action))
        return self._core.observation(outcome, 0), *self._core.result(outcome, 0)

    def expert_action(self) -> Floats:
        """Return what unstuck would do now, wherever the car is. It changes nothing in the race."""
        action: Floats = self._core.expert()[0]
        return action

    def sensors(self) -> Readings:
        """Return all of SCR's sensors, and the chosen others, as last observed but unscaled."""
        return self._core.sensors()[0]

    def track_geometry(self, spacing: float = 2.0) -> Columns:
        """Return this episode's track, with a row for each point of the centre line."""
        return self._core.geometry(spacing)[0]

    def car_figures(self) -> Figures:
        """Return the learner's car as it is now, with its fuel and this episode's factors."""
        return self._core.figures()[0]

    def car_states(self) -> Columns:
        """Return the true state of the race, with a row for each car. The learner's is first."""
        return self._core.states()[0]

    def render(self) -> Frame | None:
        return self._core.frames()[0] if self.render_mode else None

    def close(self) -> None:
        self._core.close()
