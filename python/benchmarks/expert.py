"""Measures how well `expert_action` does in each environment."""

import statistics
from typing import Any

import gymnasium

import unstuck

MISHAPS = 500


def episodes(name: str, seeds: range, **options: Any) -> list[dict[str, Any]]:
    """Return the last `info` of the expert's episode for each seed."""
    env = unstuck.RaceEnv(**gymnasium.spec(f"unstuck/{name}").kwargs | options)
    endings = []
    for seed in seeds:
        _, info = env.reset(seed=seed)
        while not info["ending"]:
            *_, info = env.step(env.expert_action())
        endings.append(info)
    return endings


def main() -> None:
    laps = {it: episodes("Race-v1", range(1), track=it, laps=1)[0] for it in unstuck.tracks()}
    failed = [f"{track} ({it['ending']})" for track, it in laps.items() if not it["is_success"]]
    print(f"Race-v1: finishes a lap of {len(laps) - len(failed)} of {len(laps)} tracks", *failed)

    seconds = [it["time_s"] for it in episodes("Recovery-v1", range(MISHAPS)) if it["is_success"]]
    print(
        f"Recovery-v1: succeeds in {len(seconds)} of {MISHAPS}, "
        f"in {statistics.mean(seconds):.1f} s on average and {max(seconds):.1f} s at worst"
    )


if __name__ == "__main__":
    main()
