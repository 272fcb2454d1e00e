"""`real=True`. The games' tests need the program on the PATH, and the game."""

import os
import shutil
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import unstuck  # noqa: F401

PROGRAM, SPEED_DREAMS = shutil.which("unstuck"), os.environ.get("UNSTUCK_SPEED_DREAMS")
needs_program = pytest.mark.skipif(not PROGRAM, reason="needs the program and TORCS")
needs_speed_dreams = pytest.mark.skipif(not (PROGRAM and SPEED_DREAMS), reason="needs Speed Dreams")
GAMES = [
    pytest.param({"opponents": 1}, 100, marks=needs_program, id="torcs"),
    pytest.param(
        {"game": "speed-dreams", "track": "random:3", "prefix": SPEED_DREAMS},
        60,
        marks=needs_speed_dreams,
        id="speed-dreams",
    ),
]


def make(**options):
    usual = {"track": "e-track-5", "laps": 1, "start": "grid", "step_seconds": 0.1, "real": True}
    return gymnasium.make("unstuck/Race-v1", **usual | options).unwrapped


def lap(env, km_h):
    """Follow the centre line. Return the observations by distance, the return and the last info."""
    observation, info = env.reset(seed=0)
    seen, earned = {}, 0
    while not info["ending"]:
        angle, offset, speed = observation[:3]
        action = [10 * angle - 0.4 * offset, min(0.5, 20 * (km_h / 300 - speed))]
        observation, reward, _, _, info = env.step(action)
        seen[env.sensors()["distRaced"]], earned = observation, earned + reward
    env.close()
    return seen, earned, info


@pytest.mark.parametrize(("options", "km_h"), GAMES)
def test_a_lap_in_the_game_is_seen_and_paid_as_one_offline(options, km_h):
    sensors = ["angle", "trackPos", "speedX", "yawRate", "slip", "curvature", "gear", "track"]
    real, model = (lap(make(real=it, sensors=sensors, **options), km_h) for it in (True, False))
    assert (real[2]["ending"], real[2]["laps"]) == ("finished", 1)
    assert real[2]["position"] == model[2]["position"]
    assert real[2]["last_lap_s"] == pytest.approx(model[2]["last_lap_s"], rel=0.01)
    assert real[1] == pytest.approx(model[1], rel=0.01)
    places = np.arange(100, 1500, 10)
    real, model = (
        np.array([np.interp(places, list(seen), part) for part in np.array(list(seen.values())).T])
        for seen in (real[0], model[0])
    )
    assert np.median(abs(real - model), axis=1).max() < 0.02


@needs_program
def test_a_wreck_is_named_and_a_reset_starts_anew():
    # Its first straight ends at a wall.
    env = make(track="aalborg", level="pro", early_stop=False, noisy=True)
    first, info = env.reset(seed=0)
    while not info["ending"]:
        info = env.step([0, 1])[4]
    assert info["ending"] == "wrecked"
    assert np.array_equal(env.reset(seed=0)[0], first)
    for call in (env.expert_action, env.car_states):
        with pytest.raises(RuntimeError, match="real=True"):
            call()
    env.close()
    with pytest.raises(RuntimeError, match="call reset"):
        env.step([0, 0])


@needs_program
def test_no_copy_of_the_game_is_left_where_terminate_kills_as_on_windows(monkeypatch, tmp_path):
    monkeypatch.setattr(subprocess.Popen, "terminate", subprocess.Popen.kill)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    env = make()
    for _ in range(2):
        env.reset()
        assert len(list(tmp_path.iterdir())) == 1
    env.close()
    assert not list(tmp_path.iterdir())


@needs_speed_dreams
def test_backing_over_the_line_earns_no_lap():
    env = make(game="speed-dreams", track="random:3", prefix=SPEED_DREAMS, early_stop=False)
    env.reset(seed=0)
    rewards = []
    for pedal, is_past_the_line in [(0.4, True), (-0.4, False)]:
        while (env.sensors()["distFromStart"] < 200) != is_past_the_line:
            _, reward, terminated, *_ = env.step([0, pedal])
            rewards.append(reward)
            assert not terminated
    env.close()
    assert max(rewards) < 5


@needs_program
def test_the_programs_complaint_is_passed_on(tmp_path):
    with pytest.raises(RuntimeError, match=tmp_path.name):
        make(prefix=tmp_path).reset()


def test_without_the_program_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable))
    with pytest.raises(RuntimeError, match="cargo install"):
        make().reset()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": "mishap"}, "on the grid"),
        ({"start": {"speed": 3}}, "on the grid"),
        ({"friction": 0.9}, "must be 1"),
        ({"opponents": 1, "pace": 0.8}, "params"),
        ({"opponents": 1, "camera": (8, 8)}, "would not see"),
    ],
)
def test_what_no_game_does_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        make(**options)
