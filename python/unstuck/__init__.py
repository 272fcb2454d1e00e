"""Gymnasium environments with the physics of TORCS and Speed Dreams.

Importing the package registers `unstuck/Race-v0` and `unstuck/Recovery-v0`. `Options` lists what
`gymnasium.make` and `gymnasium.make_vec` take for them.
"""

import gymnasium

from .env import RaceEnv
from .options import Options
from .vector import RaceVectorEnv

__all__ = ["Options", "RaceEnv", "RaceVectorEnv"]

_ENTRY_POINT = "unstuck:RaceEnv"
_VECTOR_ENTRY_POINT = "unstuck:RaceVectorEnv"

gymnasium.register("unstuck/Race-v0", _ENTRY_POINT, vector_entry_point=_VECTOR_ENTRY_POINT)
gymnasium.register(
    "unstuck/Recovery-v0",
    _ENTRY_POINT,
    vector_entry_point=_VECTOR_ENTRY_POINT,
    kwargs={"start": "mishap", "until_recovered": True, "early_stop": False, "max_seconds": 60.0},
)
