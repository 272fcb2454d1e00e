"""Trains a driver by PPO on random circuits, and has it lap TORCS's road tracks, all unseen.

pip install ./python stable-baselines3
python python/examples/train.py           # trains, saves driver.zip and driver.pkl, and laps
python python/examples/train.py --real    # laps with that driver in the real TORCS
"""

import argparse
import copy
import pickle
import time
from pathlib import Path
from typing import Any

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

RACE = "unstuck:unstuck/Race-v1"
CIRCUITS = [f"random:{seed}" for seed in range(24)]
ROAD_TRACKS = [
    *("aalborg", "alpine-1", "alpine-2", "brondehach", "corkscrew", "e-track-1", "e-track-2"),
    *("e-track-3", "e-track-4", "e-track-6", "eroad", "forza", "g-track-1", "g-track-2"),
    *("g-track-3", "ole-road-1", "ruudskogen", "spring", "street-1", "wheel-1", "wheel-2"),
]
OPTIONS: dict[str, Any] = {
    "step_seconds": 0.1,
    "sensors": ["angle", "trackPos", "speedX", "speedY", "yawRate", "slip", "curvature"],
    "look_ahead": [5, 10, 20, 30, 45, 60, 80, 100, 125, 150, 200],
}
# Random circuits are flat. Grip that it cannot count on leaves the driver a margin for crests.
LESSONS: dict[str, Any] = {"start": "random", "friction": (0.6, 1.0), "max_seconds": 60}
ENVS, STEPS = 64, 1_500_000
POLICY, SCALER = Path("driver.zip"), Path("driver.pkl")


def train(steps: int) -> None:
    env = gymnasium.make(RACE, track=CIRCUITS, **OPTIONS, **LESSONS).unwrapped
    # Copies share the plans, which take a while to make.
    envs = VecNormalize(VecMonitor(DummyVecEnv([lambda: copy.deepcopy(env)] * ENVS)))
    model = PPO(
        "MlpPolicy",
        envs,
        learning_rate=lambda left: 1e-3 * left,
        n_steps=128,
        batch_size=512,
        n_epochs=6,
        policy_kwargs={"log_std_init": -1},
        seed=0,
        device="cpu",
        verbose=1,
    )
    model.learn(steps, log_interval=20).save(POLICY)
    envs.save(str(SCALER))
    print(f"trained in {time.process_time():.0f} s of processor time")


def lap(tracks: list[str], *, real: bool) -> None:
    model, scaler = PPO.load(POLICY, device="cpu"), pickle.loads(SCALER.read_bytes())
    finished = 0
    for track in tracks:
        with gymnasium.make(RACE, track=track, laps=1, start="grid", real=real, **OPTIONS) as env:
            observation, info = env.reset(seed=0)
            while not info["ending"]:
                action, _ = model.predict(scaler.normalize_obs(observation), deterministic=True)
                observation, _, _, _, info = env.step(action)
        finished += info["is_success"]
        print(
            f"{track:12} {info['ending']:10} {info['distance_m']:6.0f} m {info['time_s']:6.1f} s"
            f"  damage {info['damage']:.0f}"
        )
    print(f"finished {finished} of {len(tracks)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a driver, and has it lap unseen tracks.")
    parser.add_argument("tracks", nargs="*", default=ROAD_TRACKS, help="where to lap")
    parser.add_argument(
        "--steps", type=int, default=STEPS, help="with 0, it takes the saved driver"
    )
    parser.add_argument("--real", action="store_true", help="lap with the saved driver, in TORCS")
    arguments = parser.parse_args()
    # So small a network is slower on several.
    torch.set_num_threads(1)
    if arguments.steps and not arguments.real:
        train(arguments.steps)
    elif not POLICY.exists():
        parser.error(f"there is no {POLICY} in this folder: train first")
    lap(arguments.tracks, real=arguments.real)


if __name__ == "__main__":
    main()
