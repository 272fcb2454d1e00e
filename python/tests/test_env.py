import copy
import math
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import unstuck
from unstuck import _draw

RACE, RECOVERY = "unstuck/Race-v0", "unstuck/Recovery-v0"
OVAL = "e-track-5"


def make(name=RACE, **options):
    return gymnasium.make(name, **{"track": OVAL, **options})


def play(env, policy=None):
    """Return the last step of an episode, by default with the expert driving."""
    while True:
        step = env.step(env.unwrapped.expert_action() if policy is None else policy)
        if step[2] or step[3]:
            return step


def trail(env, steps=50):
    return np.array([env.step(env.unwrapped.expert_action())[0] for _ in range(steps)])


@pytest.fixture(scope="module")
def race():
    return make(laps=2)


@pytest.fixture(scope="module")
def recovery():
    return make(RECOVERY, track="g-track-1")


@pytest.mark.parametrize("name", [RACE, RECOVERY])
def test_gymnasiums_checker_passes(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # The one that remains: it advises actions from -1 to 1 or from 0 to 1, and a brake differs.
        warnings.filterwarnings("ignore", ".*symmetric and normalized space")
        warnings.filterwarnings("ignore", ".*v0 is out of date")
        check_env(make(name).unwrapped)


def test_the_expert_takes_the_flag_without_being_stopped_early():
    # Its line here lies on the run-offs for seconds on end.
    env = make(track="aalborg", laps=1)
    env.reset(seed=0)
    _, _, terminated, _, info = play(env)
    assert terminated and info["is_success"] and info["laps"] == 1
    assert info["last_lap_s"] == pytest.approx(info["time_s"], abs=0.03)


def test_the_expert_recovers_in_99_of_100(recovery):
    successes = 0
    for seed in range(100):
        recovery.reset(seed=seed)
        _, _, terminated, _, info = play(recovery)
        successes += terminated and info["is_success"]
    assert successes >= 99


def test_the_expert_takes_over_wherever_a_learner_has_left_the_car():
    env = make(track="g-track-1", laps=1, early_stop=False, max_seconds=150)
    env.reset(seed=0)
    for _ in range(400):
        env.unwrapped.expert_action()
        env.step([0.15, 0.6, 0])
    assert abs(env.unwrapped.sensors()["trackPos"]) > 1
    assert play(env)[4]["is_success"]


def test_a_recovery_is_truncated_after_a_minute(recovery):
    recovery.reset(seed=1, options={"start": "wall"})
    _, _, terminated, truncated, info = play(recovery, [0, 0, 1])
    assert (terminated, truncated, info["time_s"]) == (False, True, 60.0)


def test_the_reward_is_gym_torcs(race):
    race.reset(options={"start": {"distance": 10, "angle": 0.3, "speed": 20}})
    reward = race.step([0, 0, 0])[1]
    sensors = race.unwrapped.sensors()
    assert reward == pytest.approx(sensors["speedX"] * math.cos(sensors["angle"]))
    assert reward == pytest.approx(72 * math.cos(0.3), rel=0.02)
    _, reward, terminated, _, info = play(race, [0, 0, 0])
    assert (reward, terminated, info["is_success"]) == (-1, True, False)
    assert race.unwrapped.sensors()["track"] == [-1] * 19


@pytest.mark.parametrize(("start", "seconds"), [({"angle": 3.0}, 0.02), ("grid", 10.0)])
def test_facing_backwards_or_stalling_ends_a_race(race, start, seconds):
    race.reset(options={"start": start})
    _, _, terminated, _, info = play(race, [0, 0, 1])
    assert terminated and info["time_s"] == pytest.approx(seconds, abs=0.021)


def test_a_longer_step_holds_the_action_and_progress_is_in_metres(race):
    slow = make(laps=2, step_seconds=0.2, reward="progress")
    slow.reset()
    race.reset()
    steps = [slow.step([0, 0.5, 0]) for _ in range(10)]
    last = [race.step([0, 0.5, 0]) for _ in range(100)][-1]
    assert np.array_equal(steps[-1][0], last[0]) and steps[-1][4] == last[4]
    assert sum(step[1] for step in steps) == pytest.approx(last[4]["distance_m"], abs=0.01)


def test_gears_are_automatic_unless_asked_for(race):
    def after(env, action):
        env.reset()
        for _ in range(300):
            env.step(action)
        sensors = env.unwrapped.sensors()
        return sensors["gear"], np.sign(sensors["speedX"])

    assert after(race, [0, 1, 0])[0] > 1
    assert after(race, [0, -0.3, 0]) == (-1, -1)
    assert after(make(gears="manual"), [0, 1, 0, 1, 0]) == (1, 1)


def test_nan_counts_as_zero_and_infinity_as_the_end_of_the_range(race):
    def after(action):
        race.reset(options={"start": {"speed": 10}})
        return [race.step(action) for _ in range(20)][-1][0]

    assert np.array_equal(after([math.nan] * 3), after([0, 0, 0]))
    assert np.array_equal(after([-math.inf, math.inf, -5]), after([-1, 1, 0]))


def test_a_seed_gives_the_same_episodes_again():
    env = make(RECOVERY, track=[OVAL, "g-track-1"], opponents=1, noisy=True)

    def two_episodes(seed):
        env.reset(seed=seed)
        first = trail(env)
        env.reset()
        return first, trail(env)

    first, second = two_episodes(5)
    assert np.array_equal(two_episodes(5), (first, second))
    assert not np.array_equal(first, second)
    assert not np.array_equal(two_episodes(6)[0], first)


def test_a_generator_of_ones_own_decides_the_episodes(recovery):
    def start(seed):
        recovery.unwrapped.np_random = np.random.default_rng(seed)
        return recovery.reset()[0]

    assert np.array_equal(start(1), start(1)) and not np.array_equal(start(1), start(2))
    assert np.array_equal(recovery.reset(seed=4)[0], recovery.reset(seed=4)[0])


def test_the_built_in_names_are_listed():
    assert {"aalborg", "jarama"} <= set(unstuck.tracks()) and "p406" in unstuck.cars()


def test_asking_the_expert_changes_nothing(race):
    def after(asks):
        race.reset()
        for _ in range(100):
            if asks:
                assert race.unwrapped.expert_action() in race.action_space
            observation = race.step([0.1, 0.5, 0])[0]
        return observation

    assert np.array_equal(after(True), after(False))
    assert np.array_equal(race.unwrapped.expert_action(), race.unwrapped.expert_action())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_from_the_same_moment(recovery, duplicate):
    recovery.reset(seed=3, options={"start": "boxed"})
    trail(recovery, 120)
    twin = duplicate(recovery)
    assert np.array_equal(trail(twin, 200), trail(recovery, 200))
    assert np.array_equal(twin.reset()[0], recovery.reset()[0])


def test_an_observation_holds_the_sensors_that_are_asked_for():
    env = make(sensors=["speedX", "track"], rays=[-90] * 18 + [90], opponents=1, pace=0.6)
    observation, info = env.reset(options={"start": {"offset": 4, "speed": 25}})
    assert env.unwrapped.sensor_slices == {"speedX": slice(0, 1), "track": slice(1, 20)}
    # The road is 20 m wide.
    assert observation == pytest.approx([90 / 300] + [6 / 200] * 18 + [14 / 200], rel=1e-3)
    assert info["position"] == 2 and min(env.unwrapped.sensors()["opponents"]) < 30


def test_a_frame_shows_the_cars_where_they_are():
    env = make(render_mode="rgb_array", opponents=1)
    env.reset(options={"start": {"offset": 8}})
    frame = env.render()
    assert frame.shape == (400, 400, 3) and frame.dtype == np.uint8
    x, y = _draw.CAR_AT_PX

    def colour(ahead, left):
        return tuple(frame[y - 4 * ahead, x - 4 * left])

    assert colour(0, 0) == _draw.OWN_CAR and colour(25, -8) == _draw.OTHER_CAR
    assert colour(0, -5) == _draw.ROAD and colour(0, 5) != _draw.ROAD


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"track": "alborg"}, 'did you mean "aalborg"'),
        ({"track": 7}, "track is 7"),
        ({"track": []}, "at least one track"),
        ({"car": "p407"}, "p406"),
        ({"laps": -1}, "laps cannot be -1"),
        ({"opponents": "three"}, "opponents cannot be 'three'"),
        ({"opponents": 1000}, "0 to 99"),
        ({"pace": 80}, "0.5 to 1"),
        ({"rain": "heavy"}, "TORCS has no rain"),
        ({"params": "nowhere.xml"}, "nowhere.xml"),
        ({"step_seconds": 0.03}, "multiple of 0.02"),
        ({"max_seconds": math.nan}, "above 0"),
        ({"gears": "sequential"}, "automatic or manual"),
        ({"rays": [0, 10]}, "rays cannot be"),
        ({"sensors": ["sonar"]}, 'no sensor "sonar"'),
        ({"sensors": []}, "sensors is empty"),
        ({"track": "alborg"}, r"unstuck\.tracks\(\)"),
        ({"car": []}, "one car"),
        ({"pace": []}, "pace is empty"),
        ({"pace": [0.8, 2]}, "pace is 2"),
        ({"pace": "slow"}, "pace cannot be 'slow'"),
        ({"pedals": "one", "gears": "manual"}, 'pedals="two"'),
        ({"camera": 64}, "camera cannot be 64"),
        ({"camera": (0, 64)}, "1 to 4096"),
        ({"look_ahead": [20, 10]}, "must rise"),
        ({"look_ahead": [math.nan]}, "must rise"),
        ({"lidar_rays": 0}, "lidar_rays is 0"),
        ({"lidar_rays": [270]}, "-180 to 180"),
        ({"friction": 0}, "friction is 0"),
        ({"mass": (1.2, 0.8)}, "the least and the most"),
        ({"drag": math.nan}, "drag is nan"),
        ({"max_episode_steps": 0}, "above 0"),
        ({"start": "pits"}, "wrongway"),
        ({"start": {"offset": 900}}, "barrier"),
        ({"start": {"height": 2}}, "distance, offset"),
        ({"oponents": 2}, "no option 'oponents'"),
        ({"render_mode": "ansi"}, "rgb_array"),
    ],
)
def test_a_bad_option_is_a_value_error_with_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        unstuck.RaceEnv(**{"track": OVAL, **options})


def test_a_bad_call_is_a_value_error_and_leaves_the_environment_usable(race):
    env = race.unwrapped
    for call, cause in [
        (lambda: env.step([0, 1]), "shape"),
        (lambda: env.step("fast"), "numbers"),
        (lambda: env.reset(seed=-1), "seed"),
        (lambda: env.reset(options={"track": "forza"}), OVAL),
        (lambda: env.reset(options={"start": {"speed": math.inf}}), "speed"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert env.step([0, 1, 0])[0] in env.observation_space
