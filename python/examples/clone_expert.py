"""Clones the expert by DAgger, and laps a track that the clone has never seen.

pip install ./python scikit-learn
python python/examples/clone_expert.py
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

import unstuck

Array: TypeAlias = NDArray[np.floating]

TRAINING = ["g-track-1", "g-track-3", "e-track-3", "eroad", "ruudskogen", "wheel-1"]
UNSEEN = "g-track-2"
SENSORS = ["angle", "track", "trackPos", "speedX", "speedY"]
RAYS = [-90, -60, -40, -25, -15, -10, -6, -3, -1, 0, 1, 3, 6, 10, 15, 25, 40, 60, 90]
# The expert knows the track and the clone only what it sees, so the lessons leave it a margin.
OPTIONS: dict[str, Any] = {
    "sensors": SENSORS,
    "rays": RAYS,
    "expert_pace": 0.6,
    "expert_on_road": True,
    "setup": "stock",
}
ROUNDS, STEPS, KEEP_EVERY, EPOCHS = 6, 1500, 5, 20


def train() -> Callable[[Array], Array]:
    envs = unstuck.RaceVectorEnv(32, track=TRAINING, start="random", **OPTIONS)
    scaler, network = StandardScaler(), MLPRegressor(hidden_layer_sizes=(64, 64), random_state=0)

    def clone(observations: Array) -> Array:
        steer, pedal = network.predict(scaler.transform(observations)).T
        return np.stack([steer / 5, pedal.clip(0, 1), (-pedal).clip(0, 1)], axis=1)

    seen, answers = [], []
    for round_ in range(ROUNDS):
        observations, _ = envs.reset(seed=100 * round_)
        for step in range(STEPS):
            expert = envs.expert_action()
            if step % KEEP_EVERY == 0:
                steer, throttle, brake = expert.T
                seen.append(observations)
                # Steering is scaled up, or the pedals' errors would drown its own.
                answers.append(np.stack([5 * steer, throttle - brake], axis=1))
            # After the first round the clone drives, and the expert corrects it.
            observations, *_ = envs.step(clone(observations) if round_ else expert)
        inputs, targets = np.concatenate(seen), np.concatenate(answers)
        # Off the road the range finders are blind, and the expert's answer cannot be learnt.
        on_road = inputs[:, envs.sensor_slices["track"]].min(axis=1) >= 0
        inputs, targets = scaler.fit_transform(inputs[on_road]), targets[on_road]
        for _ in range(EPOCHS):
            network.partial_fit(inputs, targets)
        print(f"round {round_ + 1}: loss {network.loss_:.3f}")
    return clone


def main() -> None:
    clone = train()
    env = gymnasium.make("unstuck/Race-v0", track=UNSEEN, laps=1, **OPTIONS)
    observation, info = env.reset(seed=0)
    terminated = False
    while not terminated:
        observation, _, terminated, _, info = env.step(clone(observation[None])[0])
    if not info["is_success"]:
        raise SystemExit(f"the clone came to grief after {info['distance_m']:.0f} m of {UNSEEN}")
    print(f"the clone lapped {UNSEEN} in {info['last_lap_s']:.1f} s, damage {info['damage']:.0f}")


if __name__ == "__main__":
    main()
