"""What an environment is made with."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Literal, TypeAlias

Name: TypeAlias = str | os.PathLike[str]
Start: TypeAlias = str | Mapping[str, float]
Origin: TypeAlias = str | list[float]

_PLACE = ("distance", "offset", "angle", "speed")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of both environments, with the defaults of `Race-v0`."""

    track: Name | Sequence[Name] = "g-track-1"
    """A built-in track, a track's XML file or a recording. Of several, each episode draws one."""
    car: Name | None = None
    """Likewise, for every car in the race. By default, the game's usual one."""
    game: Literal["torcs", "speed-dreams"] | None = None
    """By default, the one that car and track were made for."""
    level: str = "semi-pro"
    """The game's skill level, which changes grip and damage."""
    rain: Literal["none", "little", "medium", "heavy"] = "none"
    """Speed Dreams only."""
    laps: int = 3
    opponents: int = 0
    """How many unstuck drivers start ahead."""
    pace: float = 1.0
    """The opponents' share of full cornering and braking effort, from 0.5 to 1."""
    expert_pace: float = 1.0
    """The same for `expert_action`."""
    expert_on_road: bool = False
    """Keeps the expert's centre on the road, where the range finders work."""
    params: Name | None = None
    """A tuning file for the expert, the opponents and their setups."""
    setup: Literal["unstuck", "stock"] = "unstuck"
    """The setup that unstuck chooses for the track, or the car as it comes."""
    start: Start = "grid"
    """`grid`, `random`, `mishap`, one kind of mishap, or a distance, offset, angle and speed."""
    gears: Literal["automatic", "manual"] = "automatic"
    """`manual` adds gear and clutch to the action."""
    step_seconds: float = 0.02
    """How long an action is held: a multiple of 0.02."""
    sensors: Sequence[str] = (
        "angle",
        "track",
        "trackPos",
        "speedX",
        "speedY",
        "speedZ",
        "wheelSpinVel",
        "rpm",
        "opponents",
    )
    """What an observation is made of, by SCR's names."""
    rays: Sequence[float] | None = None
    """The 19 angles of `track` in degrees, negative to the left. By default -90 to 90 in tens."""
    noisy: bool = False
    """Adds SCR's noise to `track` and `opponents`."""
    reward: Literal["gym_torcs", "progress"] = "gym_torcs"
    """`progress` is the metres gained along the centre line."""
    early_stop: bool = True
    """Terminates when the car runs onto grass or sand, faces backwards or stalls."""
    until_recovered: bool = False
    """Terminates when the car drives down the road, 50 m beyond its start."""
    max_seconds: float | None = None
    """Truncates after this much simulated time."""

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        refuse_unknown("option", keywords, [field.name for field in fields(cls)])
        return cls(**keywords)

    @property
    def tracks(self) -> list[str]:
        names = [self.track] if isinstance(self.track, str | os.PathLike) else self.track
        try:
            return [os.fspath(name) for name in names]
        except TypeError:
            raise ValueError(f"track is {self.track!r}, and must be a name or several") from None

    @property
    def origin(self) -> Origin:
        return origin_of(self.start)


def origin_of(start: object) -> Origin:
    """Return a start in the form that the native simulator takes."""
    if isinstance(start, str):
        return start
    if not isinstance(start, Mapping) or not all(isinstance(it, Real) for it in start.values()):
        raise ValueError(f"start is {start!r}, and must be a name or a dict of numbers")
    refuse_unknown("part of a start", start, _PLACE)
    return [float(start.get(key, 0.0)) for key in _PLACE]


def refuse_unknown(what: str, given: Iterable[object], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise ValueError(f"there is no {what} {name!r}; there are {', '.join(known)}")
