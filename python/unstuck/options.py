"""What an environment is made with."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, SupportsFloat, TypeAlias

import numpy as np

Name: TypeAlias = str | os.PathLike[str]
Start: TypeAlias = str | Mapping[str, float]
Origin: TypeAlias = str | list[float]
Factor: TypeAlias = float | Sequence[float]

_PLACE = ("distance", "offset", "angle", "speed")
_FACTORS = ("friction", "mass", "power", "brakes", "drag")
_LEAST_FACTOR, _MOST_FACTOR = 0.2, 3.0
_MOST_RAYS = 100_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of all environments, with the defaults of `Race-v1`."""

    track: Name | Sequence[Name] = "g-track-1"
    """A built-in track, `random:SEED`, or a file: a track's XML, a centre line's CSV or a
    recording. Of several, each episode draws one."""
    car: Name | Sequence[Name] | None = None
    """For every car in the race; by default, the game's usual one. Of several, likewise."""
    game: Literal["torcs", "speed-dreams"] | None = None
    """By default, the one that car and track were made for."""
    level: str = "semi-pro"
    """The game's skill level, which changes grip and damage."""
    rain: Literal["none", "little", "medium", "heavy"] = "none"
    """Speed Dreams only."""
    laps: int = 3
    opponents: int = 0
    """How many unstuck drivers start ahead."""
    pace: float | Sequence[float] = 1.0
    """The opponents' share of full cornering and braking effort, from 0.5 to 1. Of several, each
    opponent draws one in each episode."""
    expert_pace: float = 1.0
    """The same for `expert_action`, as one number."""
    expert_on_road: bool = False
    """Keeps the expert's centre on the road, where the range finders work."""
    params: Name | None = None
    """A tuning file for the expert, the opponents and their setups."""
    setup: Literal["unstuck", "stock"] = "stock"
    """The setup that unstuck chooses for the track, or the car as it comes."""
    start: Start = "shuffled"
    """`grid`, `shuffled`, `random`, `mishap`, a kind of mishap, or a distance, offset, angle and
    speed."""
    gears: Literal["automatic", "manual"] = "automatic"
    """`manual` adds gear and clutch to the action."""
    pedals: Literal["two", "one"] = "one"
    """`one` pushes the car forwards if positive; if negative it brakes, and then reverses."""
    step_seconds: float = 0.02
    """How long an action is held: a multiple of 0.02."""
    sensors: Sequence[str] = (
        "angle",
        "trackPos",
        "speedX",
        "speedY",
        "yawRate",
        "slip",
        "curvature",
        "width",
        "track",
        "opponents",
    )
    """What an observation is made of: SCR's sensors, `curvature`, `width`, `yawRate`,
    `acceleration`, `slip`, `slipAngle` and `lidar`."""
    rays: Sequence[float] | None = None
    """The 19 angles of `track` in degrees, negative to the left. By default -90 to 90 in tens."""
    look_ahead: Sequence[float] = (10, 20, 30, 45, 60, 80, 100, 125, 150, 200)
    """Where `curvature` and `width` are measured, in metres along the centre line."""
    lidar_rays: int | Sequence[float] = 36
    """How many rays `lidar` has, clockwise from astern; or their angles, as for `rays`."""
    camera: tuple[int, int] | None = None
    """The height and width of a picture from the driver's seat. An observation is then a dict."""
    noisy: bool = False
    """Adds SCR's noise to `track` and `opponents`."""
    reward: Literal["gym_torcs", "progress", "race"] = "race"
    """`progress` is the metres gained along the centre line. `race` takes off costs for time,
    damage and failure."""
    early_stop: bool = True
    """Terminates when the car runs onto grass or sand, faces backwards or stalls."""
    until_recovered: bool = False
    """Terminates when the car drives down the road, 50 m beyond its start."""
    max_seconds: float | None = None
    """Truncates after this much simulated time."""
    max_episode_steps: int | None = None
    """Truncates after this many steps."""
    report_ending: bool = True
    """Adds `ending` to `info`: why the episode has ended, or an empty string."""
    friction: Factor = 1.0
    """Multiplies the learners' grip. Of a least and a most, each episode draws a value between."""
    mass: Factor = 1.0
    power: Factor = 1.0
    brakes: Factor = 1.0
    drag: Factor = 1.0
    real: bool = False
    """Races in the installed game, by way of the program `unstuck`."""
    prefix: Name | None = None
    """Where that game is installed. By default it is looked for."""

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        refuse_unknown("option", keywords, [field.name for field in fields(cls)])
        return cls(**keywords)

    @property
    def tracks(self) -> list[str]:
        return _names("track", self.track)

    @property
    def cars(self) -> Sequence[str | None]:
        return [None] if self.car is None else _names("car", self.car)

    @property
    def paces(self) -> list[float]:
        return _numbers("pace", self.pace)

    @property
    def lidar_angles(self) -> list[float]:
        if not isinstance(self.lidar_rays, Integral):
            return _numbers("lidar_rays", self.lidar_rays)
        count = int(self.lidar_rays)
        if not 1 <= count <= _MOST_RAYS:
            raise ValueError(f"lidar_rays is {count}, and must be 1 to {_MOST_RAYS}")
        return [360 * ray / count - 180 for ray in range(count)]

    @property
    def factors(self) -> list[tuple[float, float]]:
        """The least and the most of each."""
        return [_range(name, getattr(self, name)) for name in _FACTORS]

    @property
    def origin(self) -> Origin:
        return origin_of(self.start)


def _names(what: str, given: Name | Sequence[Name]) -> list[str]:
    names = [given] if isinstance(given, str | os.PathLike) else given
    try:
        return [os.fspath(name) for name in names]
    except TypeError:
        raise ValueError(f"{what} is {given!r}, and must be a name or several") from None


def _numbers(what: str, given: object) -> list[float]:
    numbers = np.atleast_1d(np.asarray(given, object))
    if not all(isinstance(it, SupportsFloat) for it in numbers):
        raise ValueError(f"{what} cannot be {given!r}: it must be a number or several")
    return [float(it) for it in numbers]


def _range(what: str, given: object) -> tuple[float, float]:
    ends = _numbers(what, given)
    if not (len(ends) in (1, 2) and _LEAST_FACTOR <= ends[0] <= ends[-1] <= _MOST_FACTOR):
        raise ValueError(
            f"{what} is {given!r}, and must be a factor from {_LEAST_FACTOR} to {_MOST_FACTOR}, "
            "or the least and the most of such"
        )
    return ends[0], ends[-1]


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
