"""An environment's episodes in a real game."""

import os
import random
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, cast

from ._core import Core, Floats, Outcome, Readings, by_name
from ._game import Game
from ._native import RealCar
from .options import Options

_USUAL_RAYS = range(-90, 91, 10)


class RealCore(Core):
    """The offline race stays on its grid. It draws track and car, and knows their figures."""

    def __init__(self, options: Options, render_mode: str | None) -> None:
        _refuse_what_no_game_does(options, render_mode)
        super().__init__(options, render_mode)
        self._dice = random.Random()
        self._race: tuple[Game, RealCar] | None = None

    def reset(
        self, chosen: Sequence[bool], seeds: Sequence[int | None], options: Mapping[str, Any]
    ) -> Outcome:
        _refuse_start(options.get("start", "grid"))
        super().reset(chosen, seeds, options)
        self.close()
        if seeds[0] is not None:
            self._dice.seed(seeds[0])
        game, [model] = Game(self._arguments()), super().sensors()
        rays = _USUAL_RAYS if self.options.rays is None else self.options.rays
        state = game.exchange(f"SCR(init {' '.join(str(float(ray)) for ray in rays)})")
        while isinstance(state, str) and _reading(state, "curLapTime") < 0:
            # So that the engine turns at the start as fast as it does offline.
            throttle = int(_reading(state, "rpm") < cast(float, model["rpm"]))
            state = game.exchange(f"(accel {throttle})(brake 1)(gear 0)(clutch 1)(focus 360)")
        if not isinstance(state, str):
            raise RuntimeError("the game has ended before the start")  # noqa: TRY004
        self._race = game, self._simulator.real_car(state)
        return self._race[1].outcome()

    def step(self, actions: Floats, *, resets_when_done: bool = False) -> Outcome:
        game, car = self._running()
        car.step(actions.tolist(), game.exchange)
        return car.outcome()

    def sensors(self) -> list[Readings]:
        return [by_name(readings) for readings in self._running()[1].sensors()]

    def expert(self) -> NoReturn:
        raise RuntimeError("with real=True there is no expert: it needs more than the sensors")

    def states(self) -> NoReturn:
        raise RuntimeError("with real=True there is no true state, but only the sensors")

    def close(self) -> None:
        if self._race is not None:
            self._race[0].close()
        self._race = None

    def _running(self) -> tuple[Game, RealCar]:
        if self._race is None:
            raise RuntimeError("no game is running: call reset first")
        return self._race

    def _arguments(self) -> list[str]:
        options, (game, track, car) = self.options, self._simulator.drawn()
        values = {
            "game": game,
            "prefix": options.prefix and os.fspath(options.prefix),
            "track": options.tracks[track],
            "car": options.cars[car],
            "level": options.level,
            "rain": options.rain,
            "laps": options.laps,
            # Without this, each would have a pace of its own.
            "slower": ",".join("0" * options.opponents) or None,
            "params": options.params and os.fspath(options.params),
            "setup": options.setup,
            "seed": self._dice.getrandbits(64),
        }
        flags = [f"--{name}={value}" for name, value in values.items() if value is not None]
        return flags + ["--noisy"] * options.noisy


def _reading(state: str, name: str) -> float:
    return float(state.partition(f"({name} ")[2].partition(")")[0])


def _refuse_what_no_game_does(options: Options, render_mode: str | None) -> None:
    _refuse_start(options.start)
    looks = options.camera is not None or "lidar" in options.sensors
    for is_asked_for, why in [
        (set(options.factors) != {(1, 1)}, "friction, mass and the other factors must be 1"),
        (options.opponents and options.paces != [1], "the opponents' pace is set in `params`"),
        (options.opponents and looks, "camera and lidar would not see the opponents"),
        (render_mode is not None, "there is no render_mode"),
    ]:
        if is_asked_for:
            raise ValueError(f"with real=True, {why}")


def _refuse_start(start: object) -> None:
    if start not in ("grid", "shuffled"):
        raise ValueError(f"start is {start!r}, but with real=True a race starts on the grid")
