import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import unstuck

RACE, RECOVERY = "unstuck/Race-v1", "unstuck/Recovery-v1"
VARIANTS = [(RACE, {}), (RECOVERY, {}), (RACE, {"camera": (64, 64)})]


def make(name=RACE, **options):
    return gymnasium.make(name, **{"track": "e-track-5", **options}).unwrapped


def play(env, action=None):
    """Return an episode's rewards and its last info, by default with the expert driving."""
    rewards = []
    while True:
        _, reward, *ended, info = env.step(env.expert_action() if action is None else action)
        rewards.append(reward)
        assert (info["ending"] != "") == any(ended)
        if any(ended):
            return np.array(rewards), info


@pytest.fixture(scope="module")
def race():
    return make(laps=1)


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_gymnasiums_checker_gives_no_warning(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(name, **options))


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_stable_baselines_checker_gives_no_warning(name, options):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        checker.check_env(make(name, **options), skip_render_check=False)


def test_each_second_less_earns_five_more_whatever_the_step(race):
    returns = []
    for env in [race, make(laps=1, expert_pace=0.6, step_seconds=0.06)]:
        env.reset(options={"start": "grid"})
        rewards, info = play(env)
        assert info["ending"] == "finished" and info["is_success"]
        assert (rewards[len(rewards) // 10 :] > 0).all()
        returns.append((info["last_lap_s"], rewards.sum() + 0.05 * info["damage"]))
    (quick, more), (slow, less) = returns
    assert quick < slow - 1
    assert more - less == pytest.approx(5 * (slow - quick), abs=0.2)


def test_one_pedal_coasts_brakes_and_then_reverses(race):
    def speeds(pedal):
        race.reset(options={"start": {"speed": 10}})
        return [race.step([0, pedal])[0][race.sensor_slices["speedX"]] * 300 for _ in range(200)]

    coasting, braking = speeds(0), speeds(-1)
    assert speeds(1)[50] > 36 > coasting[50] > 25 > braking[20] > 0
    assert braking[-1] < -10


@pytest.mark.parametrize(
    ("start", "ending"),
    [
        ({"angle": 3.0}, "backwards"),
        ({"angle": 0.3, "speed": 20}, "off_road"),
        ("grid", "stalled"),
    ],
)
def test_a_failure_is_named_and_costs(race, start, ending):
    race.reset(options={"start": start})
    rewards, info = play(race, [0, 0])
    assert info["ending"] == ending and rewards[-1] < -45


def test_a_wreck_is_named():
    env = make(early_stop=False, level="pro")
    env.reset(options={"start": {"angle": 1.57, "speed": 100}})
    assert play(env, [0, 1])[1]["ending"] == "wrecked"


def test_the_expert_recovers_with_one_pedal():
    env, endings = make(RECOVERY, track="g-track-1"), []
    for seed in range(30):
        env.reset(seed=seed)
        endings.append(play(env)[1]["ending"])
    assert endings == ["recovered"] * 30


def test_the_seed_shuffles_the_grid(race):
    assert not np.array_equal(race.reset(seed=0)[0], race.reset(seed=1)[0])
    env = make(opponents=2, laps=1)
    assert {env.reset(seed=seed)[1]["position"] for seed in range(20)} == {1, 2, 3}
    _, info = play(env)
    assert (info["ending"], info["laps"]) == ("finished", 1)


def test_it_keeps_its_spaces():
    sizes = [make(name).observation_space.shape for name in (RACE, RECOVERY)]
    assert sizes == [(84,), (45,)]


def test_the_classes_have_its_defaults():
    def episode(env):
        env.reset(seed=0)
        return [env.step(np.full(env.action_space.shape, 0.5))[:2] for _ in range(20)]

    # The manual's table of options.
    table = {"pedals": "one", "reward": "race", "setup": "stock", "start": "shuffled"}
    assert {name: getattr(unstuck.Options(), name) for name in table} == table
    np.testing.assert_equal(episode(unstuck.RaceEnv()), episode(gymnasium.make(RACE)))
    np.testing.assert_equal(episode(unstuck.RaceVectorEnv()), episode(gymnasium.make_vec(RACE)))


def test_a_centre_line_keeps_its_figures_and_a_bad_one_names_its_remedy(tmp_path):
    turns, file = np.linspace(0, 2 * np.pi, 200, endpoint=False), tmp_path / "ring.csv"
    ring = np.stack([150 * np.cos(turns), 150 * np.sin(turns), *np.full((2, 200), 6)], axis=1)
    np.savetxt(file, ring, delimiter=",")
    env = make(track=[file, "random:7"])
    env.reset(options={"track": file})
    track = env.track_geometry()
    assert np.hypot(track["x"], track["y"]) == pytest.approx(150, abs=0.3)
    assert track["width"] == pytest.approx(12, abs=0.01)
    env.reset(options={"track": "random:7"})
    assert np.ptp(env.track_geometry()["curvature"]) > 1 / 300
    np.savetxt(file, ring / 10, delimiter=",")
    with pytest.raises(ValueError, match=r"--scale.*pip does not install"):
        make(track=file)
