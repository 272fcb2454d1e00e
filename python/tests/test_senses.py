"""The camera, the sensors that SCR lacks, the arrays, and the factors."""

import math
import pickle

import gymnasium
import numpy as np
import pytest

FURTHER = ["curvature", "width", "yawRate", "acceleration", "slip", "slipAngle", "lidar"]


def make(**options):
    return gymnasium.make("unstuck/Race-v1", **{"track": "e-track-5", **options}).unwrapped


def drive(env, action, steps, **start):
    env.reset(seed=0, options={"start": start})
    for _ in range(steps):
        env.step(action)
    return env.sensors()


@pytest.fixture(scope="module")
def env():
    return make(sensors=FURTHER, look_ahead=[10, 50, 140, 150], lidar_rays=4, opponents=1)


def test_a_picture_has_the_sky_above_and_the_car_ahead_on_its_side():
    env = make(camera=(48, 96), opponents=1)
    observation, _ = env.reset(options={"start": {"offset": 5}})
    assert observation in env.observation_space and observation["camera"].shape == (48, 96, 3)
    red, green, blue = observation["camera"].astype(int).transpose(2, 0, 1)
    assert (blue[0] > red[0] + 50).all() and (abs(blue[-1] - red[-1]) < 20).all()
    # The opponent is yellow, 25 m ahead and 5 m to the right.
    columns = np.nonzero((red > 170) & (green > 130) & (blue < 50))[1]
    assert columns.mean() == pytest.approx(48 + 48 / math.tan(math.radians(35)) * 5 / 23.5, abs=2)


def test_curvature_and_width_are_those_of_the_tracks_file(env):
    # It is 20 m wide, and after 100 m of straight turns left on a radius of 100 m.
    sensors = drive(env, [0, 0], 0, distance=0)
    assert sensors["curvature"] == pytest.approx([0, 0, 0.01 * 40 / 90, 0.01], abs=1e-4)
    assert sensors["width"] == pytest.approx([20] * 4)
    over_the_line = drive(env, [0, 0], 0, distance=-5)["curvature"]
    assert over_the_line[:2] == pytest.approx([0, 0], abs=1e-4)


def test_in_a_steady_turn_the_sensors_agree_with_each_other(env):
    sensors = drive(env, [0.1, 0.1], 50, offset=-8, speed=20)
    speed = sensors["speedX"] / 3.6
    assert sensors["yawRate"] > 0.1
    assert sensors["acceleration"][1] == pytest.approx(speed * sensors["yawRate"], rel=0.1)
    assert all(0 < angle < 0.05 for angle in sensors["slipAngle"])
    assert sensors["slip"] == pytest.approx([0] * 4, abs=0.02)


def test_slip_shows_locked_and_spinning_wheels():
    env = make(sensors=["slip", "acceleration"], friction=0.3)
    locked = drive(env, [0, -1], 20, speed=30)
    assert locked["slip"] == pytest.approx([-1] * 4, abs=0.05) and locked["acceleration"][0] < -2
    front, _, rear, _ = drive(env, [0, 1], 50, speed=10)["slip"]
    assert abs(front) < 0.05 and rear > 0.5


def test_the_lidar_sees_walls_and_cars_and_works_off_the_road(env):
    track, length = env.track_geometry(), env.car_figures()["length"]
    assert drive(env, [0, 0], 0, distance=0)["lidar"][2] == pytest.approx(25 - length / 2, abs=0.05)
    sensors = drive(env, [0, 0], 0, distance=0, offset=-11)
    _, left, _, right = sensors["lidar"]
    assert sensors["track"] == [-1] * 19
    assert left == pytest.approx(track["wall_left"][0] + 11, abs=0.1)
    assert right == pytest.approx(track["wall_right"][0] - 11, abs=0.1)


def test_the_arrays_are_enough_to_drive_by():
    env = make(laps=1)
    env.reset(seed=0)
    track, car = env.track_geometry(spacing=1), env.car_figures()
    # The game's files: a lap of 1,621.7 m, and 1,150 kg with 94 litres.
    assert len(track["x"]) == 1622 and car["mass"] == pytest.approx(1150 + 94, abs=0.1)
    wheelbase = car["wheel_ahead"][0] - car["wheel_ahead"][2]
    info = {"ending": ""}
    while not info["ending"]:
        own = {name: column[0] for name, column in env.car_states().items()}
        aim = (int(own["distance"]) + 20) % 1622
        bearing = math.atan2(track["y"][aim] - own["y"], track["x"][aim] - own["x"])
        steer = math.atan(2 * wheelbase * math.sin(bearing - own["heading"]) / 20)
        info = env.step([steer / car["steer_lock"], 0.2 * (30 - own["speed_ahead"])])[4]
    assert (info["ending"], info["damage"]) == ("finished", 0)


@pytest.mark.parametrize("game", ["torcs", "speed-dreams"])
def test_each_factor_changes_what_it_should(game):
    def changes(**factors):
        env = make(game=game, **factors)
        runs = [(0.5, 40), (0, 70), (-0.2, 40), (-1, 30)]
        return np.array([drive(env, [0, it], 25, speed=v)["speedX"] / 3.6 - v for it, v in runs])

    pulling, coasting, braking, sliding = range(4)
    usual = changes()
    assert changes(power=2)[pulling] > usual[pulling] + 0.3
    assert changes(drag=2)[coasting] < 1.2 * usual[coasting]
    assert changes(brakes=0.5)[braking] > 0.85 * usual[braking]
    assert changes(mass=2)[braking] > 0.7 * usual[braking]
    assert changes(friction=0.5)[sliding] > 0.7 * usual[sliding]


def test_each_episode_draws_its_factors_its_car_and_its_opponents_pace():
    env = make(car=["car1-trb1", "p406"], mass=(1, 1.1), opponents=1, pace=[0.5, 1])
    masses, lengths = set(), set()
    for seed in range(12):
        env.reset(seed=seed, options={"track": "e-track-5"})
        masses.add(env.car_figures()["mass"])
        lengths.add(env.car_figures()["length"])
    assert len(masses) == 12 and len(lengths) == 2 and 1150 < min(masses) < max(masses) < 1800
    assert pickle.loads(pickle.dumps(env)).car_figures()["mass"] == env.car_figures()["mass"]

    env, speeds = make(opponents=1, pace=[0.5, 1], early_stop=False, step_seconds=10), set()
    for seed in range(8):
        env.reset(seed=seed, options={"start": "grid"})
        env.step([0, 0])
        speeds.add(env.car_states()["speed_ahead"][1])
    assert len(speeds) == 2
