"""Gymnasium and PettingZoo environments with the physics of TORCS and Speed Dreams.

Importing the package registers `unstuck/Race-v1` and `unstuck/Recovery-v1`, and both as `-v0`.
`Options` lists what `gymnasium.make`, `gymnasium.make_vec` and `parallel_env` take.
"""

from typing import TYPE_CHECKING, Any

import gymnasium

from ._native import built_in as _built_in
from ._versions import VERSIONS as _VERSIONS
from .env import RaceEnv
from .options import Options
from .vector import RaceVectorEnv

if TYPE_CHECKING:
    from ._parallel import RaceParallelEnv

__all__ = ["Options", "RaceEnv", "RaceVectorEnv", "cars", "parallel_env", "tracks"]

for _name, _options in _VERSIONS.items():
    gymnasium.register(
        f"unstuck/{_name}",
        "unstuck:RaceEnv",
        vector_entry_point="unstuck:RaceVectorEnv",
        kwargs=_options,
    )


def parallel_env(learners: int = 2, **options: Any) -> "RaceParallelEnv":
    """Return a PettingZoo `ParallelEnv`, in which several learners share a race of `Race-v1`."""
    try:
        from ._parallel import RaceParallelEnv
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}: parallel_env needs `pip install pettingzoo`") from None
    return RaceParallelEnv(learners, **options)


def tracks() -> list[str]:
    """Return the names of the built-in tracks."""
    return _built_in()[0]


def cars() -> list[str]:
    """Return the names of the built-in cars."""
    return _built_in()[1]
