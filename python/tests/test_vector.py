import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import unstuck

RECOVERY = "unstuck/Recovery-v0"
OPTIONS = {"track": "e-track-5", "max_seconds": 1.0}


@pytest.fixture(scope="module")
def native():
    return gymnasium.make_vec(RECOVERY, 3, threads=2, **OPTIONS)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_it_does_what_gymnasium_does_with_single_environments(native, mode):
    assert isinstance(native, unstuck.RaceVectorEnv)
    vector_kwargs = {"context": "spawn"} if mode == "async" else {}
    theirs = gymnasium.make_vec(RECOVERY, 3, mode, vector_kwargs, **OPTIONS)
    assert data_equivalence(native.reset(seed=7), theirs.reset(seed=7), exact=True)
    ended = 0
    for _ in range(120):
        actions = native.expert_action()
        assert np.array_equal(actions, theirs.call("expert_action"))
        step = native.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        ended += step[3].sum()
    theirs.close()
    assert ended == 6


def test_a_limit_on_steps_a_camera_and_endings_are_as_with_single_environments():
    options = {"track": "e-track-5", "max_episode_steps": 5, "camera": (8, 12), "mass": (1, 2)}
    ours, theirs = (
        gymnasium.make_vec("unstuck/Race-v1", 2, mode, **options) for mode in (None, "sync")
    )
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    steps = [ours.step(np.ones((2, 2))) for _ in range(12)]
    assert [index for index, step in enumerate(steps) if step[3].all()] == [4, 10]
    for index in (4, 10):
        assert steps[index][4]["ending"].tolist() == ["time_limit"] * 2
        # A single environment is truncated by Gymnasium's wrapper, and never hears of it.
        steps[index][4]["ending"][:] = ""
    for step in steps:
        assert data_equivalence(step, theirs.step(np.ones((2, 2))), exact=True)


def test_a_generator_of_ones_own_decides_the_episodes(native):
    def start(seed):
        native.np_random = np.random.default_rng(seed)
        return native.reset()[0]

    assert np.array_equal(start(1), start(1)) and not np.array_equal(start(1), start(2))


def test_a_mask_resets_only_some(native):
    native.reset(seed=[1, 2, 3])
    before = native.step(native.expert_action())[0]
    after, info = native.reset(options={"reset_mask": np.array([False, True, False])})
    assert info["time_s"].tolist() == [0.02, 0, 0.02]
    assert info["_time_s"].tolist() == info["_laps"].tolist() == [False, True, False]
    assert np.array_equal(before[[0, 2]], after[[0, 2]])


def test_it_pickles_and_takes_gymnasiums_wrappers(native):
    native.reset(seed=0)
    actions = native.expert_action()
    native.step(actions)
    twin = pickle.loads(pickle.dumps(native))
    assert data_equivalence(twin.step(actions), native.step(actions), exact=True)

    counted = RecordEpisodeStatistics(twin)
    counted.reset(seed=0)
    info = [counted.step(actions) for _ in range(50)][-1][4]
    assert info["episode"]["l"].tolist() == [50] * 3


def test_bad_arguments_are_value_errors(native):
    with pytest.raises(ValueError, match="num_envs is 0"):
        unstuck.RaceVectorEnv(0)
    with pytest.raises(ValueError, match=r"must have \(3, 3\)"):
        native.step(np.zeros((2, 3)))
    with pytest.raises(ValueError, match="for 3 environments"):
        native.reset(seed=[1, 2])
