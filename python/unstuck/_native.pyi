from collections.abc import Sequence
from typing import ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .options import Options, Origin

_Quad: TypeAlias = list[list[float]]
_Outcome: TypeAlias = tuple[NDArray[np.float32], NDArray[np.float64]]

@final
class Simulator:
    """A batch of episodes. Every array and list has a row for each."""

    BOUND: ClassVar[float]
    """No part of an observation goes beyond this."""

    def __new__(cls, options: Options, seeds: Sequence[int], threads: int) -> Simulator: ...
    def reset(
        self,
        chosen: Sequence[bool],
        seeds: Sequence[int | None],
        origin: Origin | None,
        track: int | None,
    ) -> _Outcome:
        """Begin the chosen episodes again. Returns as `step` does."""

    def step(self, actions: NDArray[np.float32], resets_when_done: bool) -> _Outcome:
        """Return the observations, and the columns reward, terminated, truncated and `INFO`."""

    def expert(self) -> NDArray[np.float32]:
        """Return unstuck's steering, throttle, brake, gear and clutch."""

    def sensors(self) -> list[list[tuple[str, list[float]]]]:
        """Return the last readings, by name and in SCR's units."""

    def scenery(self) -> list[tuple[int, list[_Quad], list[_Quad]]]:
        """Return what `draw` takes."""

    def top_gear(self) -> int: ...
