import pickle
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import unstuck


def make(**options):
    return unstuck.parallel_env(**{"learners": 3, "opponents": 1, "track": "e-track-5", **options})


@pytest.fixture(scope="module")
def env():
    return make(laps=1)


@pytest.mark.parametrize("options", [{}, {"camera": (8, 8), "noisy": True, "start": "mishap"}])
def test_pettingzoos_checks_give_no_warning(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(make(**options))
        parallel_seed_test(lambda: make(**options))


def test_with_their_experts_all_take_the_flag(env):
    env.reset(seed=0)
    last = {}
    while env.agents:
        last |= env.step(env.expert_actions())[4]
    assert [info["ending"] for info in last.values()] == ["finished"] * 3
    assert len({info["position"] for info in last.values()}) == 3


def test_one_that_fails_leaves_the_track_and_the_others_race_on(env):
    def nearest_astern():
        ranges = env.sensors()["learner_1"]["opponents"]
        return min(ranges[0], ranges[-1])

    _, infos = env.reset(options={"start": {"distance": 0, "angle": 3}})
    assert [info["position"] for info in infos.values()] == [4, 3, 2]
    assert nearest_astern() == pytest.approx(25, abs=0.1)
    infos = env.step(env.expert_actions())[4]
    assert [info["ending"] for info in infos.values()] == ["backwards", "", ""]
    assert list(env.step(env.expert_actions())[0]) == env.agents == ["learner_1", "learner_2"]
    assert env.car_states()["on_track"].tolist() == [0, 1, 1, 1]
    assert nearest_astern() == 200


def test_each_action_drives_its_own_car_and_a_pickle_goes_on(env):
    env.reset(options={"start": "grid"})
    actions = {"learner_2": [0, -1], "learner_1": [0, 0], "learner_0": [0, 1]}
    for _ in range(50):
        env.step(actions)
    assert np.sign(env.car_states()["speed_ahead"][:3].round()).tolist() == [1, 0, -1]
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(twin.step(actions), env.step(actions), exact=True)


def test_bad_arguments_are_value_errors(env):
    env.reset()
    for call, cause in [
        (lambda: make(learners=0), "learners is 0"),
        (lambda: make(learners=100), "1 to 40"),
        (lambda: make(real=True), "one learner"),
        (lambda: env.step({"learner_0": [0, 0]}), "no action for learner_1"),
        (lambda: env.step({"learner_9": [0, 0]}), "no agent 'learner_9'"),
        (lambda: env.step(dict.fromkeys(env.agents, (0, 0, 0))), "shape"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
