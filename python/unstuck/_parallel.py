"""Several learners in one race, for PettingZoo."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from ._core import (
    Columns,
    Core,
    Figures,
    Floats,
    Frame,
    Observation,
    Readings,
    offline,
    whole_number,
)
from .options import refuse_unknown

Infos: TypeAlias = dict[str, dict[str, Any]]


class RaceParallelEnv(ParallelEnv[str, Observation, Floats]):  # type: ignore[misc]
    """What `unstuck.parallel_env` gives. The agents are `learner_0`, `learner_1` and so on.

    A learner whose episode has ended leaves `agents`. Its car is taken off the track, or after the
    flag driven on by unstuck.
    """

    def __init__(self, learners: int, render_mode: str | None = None, **options: Any) -> None:
        learners = whole_number("learners", learners, least=1)
        self._core = Core(offline(options), render_mode, learners=learners)
        self._rows = {f"learner_{row}": row for row in range(learners)}
        self.possible_agents = list(self._rows)
        self.agents: list[str] = []
        self.render_mode = render_mode
        self.metadata = self._core.metadata | {"name": "unstuck_race_v1"}
        self.observation_spaces = {agent: self._core.observation_space() for agent in self._rows}
        self.action_spaces = {agent: self._core.action_space() for agent in self._rows}
        self.sensor_slices = self._core.slices
        """Where each sensor lies in an observation."""

    def observation_space(self, agent: str) -> Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Floats]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begin a race. Of `options`, `start` and `track` count, as in `RaceEnv.reset`."""
        seed = None if seed is None else whole_number("seed", seed, least=0)
        # PettingZoo requires that options for others are let pass.
        own = {name: it for name, it in (options or {}).items() if name in ("start", "track")}
        outcome = self._core.reset([True], [seed], own)
        self.agents = list(self._rows)
        return (
            {agent: self._core.observation(outcome, row) for agent, row in self._rows.items()},
            {agent: self._core.result(outcome, row)[3] for agent, row in self._rows.items()},
        )

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        refuse_unknown("agent", actions, self.possible_agents)
        table = np.zeros((len(self._rows), self._core.action_size), np.float32)
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"there is no action for {agent}")
            table[self._rows[agent]] = self._core.actions(actions[agent])
        outcome = self._core.step(table)
        observations, rewards, terminated, truncated, infos = {}, {}, {}, {}, {}
        for agent in self.agents:
            observations[agent] = self._core.observation(outcome, self._rows[agent])
            result = self._core.result(outcome, self._rows[agent])
            rewards[agent], terminated[agent], truncated[agent], infos[agent] = result
        self.agents = [it for it in self.agents if not (terminated[it] or truncated[it])]
        return observations, rewards, terminated, truncated, infos

    def expert_actions(self) -> dict[str, Floats]:
        """Return what unstuck would do now for each of `agents`. It changes nothing in the race."""
        actions = self._core.expert()
        return {agent: actions[self._rows[agent]] for agent in self.agents}

    def sensors(self) -> dict[str, Readings]:
        """Return `RaceEnv.sensors` of each learner."""
        return dict(zip(self._rows, self._core.sensors(), strict=True))

    def track_geometry(self, spacing: float = 2.0) -> Columns:
        """Return this race's track, with a row for each point of the centre line."""
        return self._core.geometry(spacing)[0]

    def car_figures(self) -> dict[str, Figures]:
        """Return `RaceEnv.car_figures` of each learner."""
        return dict(zip(self._rows, self._core.figures(), strict=True))

    def car_states(self) -> Columns:
        """Return the true state of the race, with a row for each car. The learners' are first."""
        return self._core.states()[0]

    def render(self) -> Frame | None:
        """Draw the surroundings of the first learner that still races."""
        row = self._rows[self.agents[0]] if self.agents else 0
        return self._core.frames(row)[0] if self.render_mode else None
