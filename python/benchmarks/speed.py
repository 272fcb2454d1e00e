"""Measures the environments' speed, beside highway-env's if that is installed.

Figures for one core are in processor time. Those for the vector environment are by the wall clock,
and the best of many short spells, since other programs only ever slow them.
"""

import importlib.util
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import unstuck

RACE = "unstuck/Race-v1"
SECONDS = 2.0
BATCH = 256
SPELLS, SPELL_SECONDS = 50, 0.1


def per_second(
    work: Callable[[], object],
    clock: Callable[[], float] = time.process_time,
    seconds: float = SECONDS,
) -> float:
    began, calls = clock(), 0
    while (spent := clock() - began) < seconds:
        work()
        calls += 1
    return calls / spent


def steps_per_second(name: str) -> float:
    """With random actions, and with the resets that they lead to."""
    env = gymnasium.make(name)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(1000)]

    def step() -> None:
        actions.append(actions.pop(0))
        _, _, terminated, truncated, _ = env.step(actions[0])
        if terminated or truncated:
            env.reset()

    return per_second(step)


def lap_steps_per_second(**options: Any) -> float:
    """Over the expert's race, so that a camera has the whole track to draw."""
    env = unstuck.RaceEnv(**options)
    env.reset(seed=0)
    actions, is_over = [], False
    while not is_over:
        actions.append(env.expert_action())
        is_over = env.step(actions[-1])[2]
    env.reset(seed=0)
    began = time.process_time()
    for action in actions:
        env.step(action)
    return len(actions) / (time.process_time() - began)


def vector_steps_per_second(threads: int) -> float:
    envs = unstuck.RaceVectorEnv(BATCH, threads, start="random")
    actions = np.tile(np.array([0.0, 0.3], np.float32), (BATCH, 1))

    def spell() -> float:
        envs.reset(seed=0)
        return per_second(lambda: envs.step(actions), time.perf_counter, SPELL_SECONDS)

    return BATCH * max(spell() for _ in range(SPELLS))


def main() -> None:
    ours = steps_per_second(RACE)
    print(f"Race-v1: {ours:,.0f} steps/s")
    if importlib.util.find_spec("highway_env"):
        theirs = steps_per_second("highway_env:racetrack-v0")
        print(f"highway-env's racetrack: {theirs:,.1f} steps/s, 1/{ours / theirs:,.0f} of that")
    for name in ["Race-v1", "Recovery-v1"]:
        resets = per_second(gymnasium.make(f"unstuck/{name}").reset)
        print(f"a reset of {name}: as long as {ours / resets:.1f} steps")
    for track in ["g-track-1", "corkscrew", "random:0"]:
        blind, seeing = (lap_steps_per_second(track=track, camera=it) for it in (None, (64, 64)))
        print(f"{track}: {blind:,.0f} steps/s, and {seeing / blind:.2f} of that with a camera")
    one, two = (vector_steps_per_second(threads) for threads in (1, 2))
    print(f"{BATCH} at once: {one:,.0f} steps/s on one thread, {two / one:.2f} times that on two")


if __name__ == "__main__":
    main()
