from collections.abc import Callable, Sequence
from typing import ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .options import Options, Origin

_Quad: TypeAlias = list[list[float]]
_Table: TypeAlias = list[tuple[str, list[float]]]
_Outcome: TypeAlias = tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.uint8] | None]

def built_in() -> list[list[str]]:
    """Return the names of the built-in tracks, and of the built-in cars."""

@final
class Simulator:
    """A batch of races. Arrays and lists have a row for each learner of each, or for each race."""

    BOUND: ClassVar[float]
    """No part of an observation goes beyond this."""
    ENDINGS: ClassVar[list[str]]
    """By their numbers in the facts."""

    def __new__(
        cls, options: Options, seeds: Sequence[int], threads: int, learners: int = 1
    ) -> Simulator: ...
    def reset(
        self,
        chosen: Sequence[bool],
        seeds: Sequence[int | None],
        origin: Origin | None,
        track: int | None,
    ) -> _Outcome:
        """Begin the chosen races again. Returns as `step` does."""

    def step(self, actions: NDArray[np.float32], resets_when_done: bool) -> _Outcome:
        """Return the sensors, the facts that `INFO` describes, and any pictures."""

    def expert(self) -> NDArray[np.float32]:
        """Return unstuck's actions, padded to five columns."""

    def sensors(self) -> list[_Table]:
        """Return the last readings, by name and unscaled."""

    def figures(self) -> list[_Table]: ...
    def geometry(self, spacing: float) -> list[_Table]: ...
    def states(self) -> list[_Table]: ...
    def scenery(self, learner: int) -> list[tuple[int, list[_Quad], list[_Quad]]]:
        """Return what `draw` takes."""

    def top_gear(self) -> int:
        """Return the highest of any car."""

    def drawn(self) -> tuple[str, int, int]:
        """Return the first race's game, and which of the tracks and of the cars it has."""

    def real_car(self, state: str) -> RealCar:
        """Return the first race's learner in a real game, from the SCR state of its start."""

@final
class RealCar:
    def step(self, action: Sequence[float], exchange: Callable[[str], str | float]) -> None:
        """Hold an action. `exchange` is `Game.exchange`."""

    def outcome(self) -> _Outcome: ...
    def sensors(self) -> list[_Table]: ...
