"""What the package promised when it was first released. These values are never changed."""

import gymnasium
import numpy as np

import unstuck

SENSORS = ("angle", "track", "trackPos", "speedX", "speedY", "speedZ", "wheelSpinVel", "rpm")
DEFAULTS = {
    "track": "g-track-1",
    "car": None,
    "game": None,
    "level": "semi-pro",
    "rain": "none",
    "laps": 3,
    "opponents": 0,
    "pace": 1.0,
    "expert_pace": 1.0,
    "expert_on_road": False,
    "params": None,
    "setup": "unstuck",
    "start": "grid",
    "gears": "automatic",
    "step_seconds": 0.02,
    "sensors": (*SENSORS, "opponents"),
    "rays": None,
    "noisy": False,
    "reward": "gym_torcs",
    "early_stop": True,
    "until_recovered": False,
    "max_seconds": None,
}
INFO = {
    "is_success": bool,
    "time_s": float,
    "distance_m": float,
    "laps": int,
    "last_lap_s": float,
    "best_lap_s": float,
    "damage": float,
    "position": int,
}
RECOVERY = {"start": "mishap", "until_recovered": True, "early_stop": False, "max_seconds": 60.0}


def test_every_option_keeps_its_default_in_the_first_environments():
    for version, expected in [("Race-v0", DEFAULTS), ("Recovery-v0", DEFAULTS | RECOVERY)]:
        options = unstuck.Options(**gymnasium.spec(f"unstuck/{version}").kwargs)
        assert {name: getattr(options, name) for name in DEFAULTS} == expected


def test_an_environment_keeps_its_spaces_and_answers():
    env = gymnasium.make("unstuck/Race-v0", render_mode="rgb_array", **DEFAULTS).unwrapped
    assert isinstance(env, unstuck.RaceEnv)
    assert (list(env.action_space.low), list(env.action_space.high)) == ([-1, -1, 0], [1, 1, 1])
    starts = [env.sensor_slices[name].start for name in DEFAULTS["sensors"]]
    assert starts == [0, 1, 20, 21, 22, 23, 24, 28, 29]
    for start in ["random", "mishap", "wall", "wrongway", "veer", "boxed", "blocked"]:
        env.reset(seed=0, options={"start": start, "track": "g-track-1"})
    env.reset(options={"start": {"distance": 100, "offset": 0, "angle": 0, "speed": 10}})
    observation, *_, info = env.step(env.expert_action())
    assert (observation.shape, observation.dtype) == ((65,), np.float32)
    assert {name: type(info[name]) for name in INFO} == INFO
    assert np.isclose(300 * observation[21], env.sensors()["speedX"])
    assert env.render().shape == (400, 400, 3)


def test_a_vector_keeps_its_answers():
    options = {"track": "e-track-5", "gears": "manual", "setup": "stock", "reward": "progress"}
    envs = gymnasium.make_vec("unstuck/Race-v0", num_envs=2, threads=1, **options)
    assert isinstance(envs, unstuck.RaceVectorEnv)
    envs.reset(seed=0, options={"reset_mask": [True, True]})
    actions = envs.expert_action()
    observations, *_, info = envs.step(actions)
    assert (actions.shape, observations.shape, len(envs.sensors())) == ((2, 5), (2, 65), 2)
    assert set(INFO) <= set(info)
