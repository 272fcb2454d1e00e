"""What each registered environment changes of `Options`' defaults, which are those of `Race-v1`."""

from typing import Any

_RECOVERY = {"start": "mishap", "until_recovered": True, "early_stop": False, "max_seconds": 60.0}
_RECOVERY_SENSORS = ("angle", "trackPos", "speedX", "speedY", "yawRate", "slip", "lidar")
_V0 = {
    "pedals": "two",
    "reward": "gym_torcs",
    "setup": "unstuck",
    "report_ending": False,
    "start": "grid",
    "sensors": (
        "angle",
        "track",
        "trackPos",
        "speedX",
        "speedY",
        "speedZ",
        "wheelSpinVel",
        "rpm",
        "opponents",
    ),
}

VERSIONS: dict[str, dict[str, Any]] = {
    "Race-v0": _V0,
    "Recovery-v0": _V0 | _RECOVERY,
    "Race-v1": {},
    "Recovery-v1": _RECOVERY | {"sensors": _RECOVERY_SENSORS},
}
