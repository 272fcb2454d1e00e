"""What each registered environment changes of `Options`' defaults. None of it ever changes."""

from typing import Any

_RECOVERY = {"start": "mishap", "until_recovered": True, "early_stop": False, "max_seconds": 60.0}
_MOTION = ("angle", "trackPos", "speedX", "speedY", "yawRate", "slip")
_V1 = {"pedals": "one", "reward": "race", "setup": "stock", "report_ending": True}

VERSIONS: dict[str, dict[str, Any]] = {
    "Race-v0": {},
    "Recovery-v0": _RECOVERY,
    "Race-v1": _V1
    | {"start": "shuffled", "sensors": (*_MOTION, "curvature", "width", "track", "opponents")},
    "Recovery-v1": _V1 | _RECOVERY | {"sensors": (*_MOTION, "lidar")},
}
