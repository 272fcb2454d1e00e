"""Measures the figures of docs/benchmarks.md with the program's own commands.

It prints each part as Markdown. With --write it also puts that into the page, between the lines
`<!-- PART -->` and `<!-- end -->`. It needs Linux, and nothing beyond Python's own library.
"""

import argparse
import json
import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "benchmarks.md"

# One car of each class, each on a track of its own.
PAIRS = [
    ("sc-cavallo-360", "jarama"),
    ("36gp-silber-w25b", "bueno"),
    ("lp1-pescy-p60", "petit"),
    ("ls1-archer-r9", "melvurn"),
    ("ls2-bavaria-g3gtr", "karwada"),
    ("mp1-diamond-d25", "espie"),
    ("mp1-vicente", "forza"),
    ("mpa1-furia", "aalborg"),
    ("mpa11-murasama", "corkscrew"),
    ("mpa12-murasama", "brondehach"),
    ("srw-sector-p4", "ruudskogen"),
    ("trb1-boxer-trbrs", "tennessee"),
]
# Races of many cars or many laps take too long on all of TORCS's tracks.
FEW_TRACKS = ["g-track-1", "aalborg", "michigan", "e-track-3", "dirt-3", "street-1"]
GAP_PARTS = ["setup", "line", "margins", "tracking"]


class MeasurementError(Exception):
    """A command failed, or printed something that this script cannot read."""


@dataclass(frozen=True)
class Bench:
    """The program, where it finds Speed Dreams, and how much it is to measure."""

    program: str
    prefix: str | None
    environment: dict[str, str]
    is_trial: bool

    def run(self, command: str) -> str:
        """Return what the program prints."""
        words = [self.program, *command.split()]
        if self.prefix and "speed-dreams" in words:
            words += ["--prefix", self.prefix]
        print(shlex.join(words), file=sys.stderr)
        done = subprocess.run(
            words, check=False, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        if done.returncode != 0:
            raise MeasurementError(f"`{command}` ended with status {done.returncode}")
        return done.stdout

    def count(self, usual: int) -> int:
        return 1 if self.is_trial else usual

    def tracks(self, usual: Sequence[str] = ("all",)) -> str:
        """Return the option that names some of TORCS's tracks."""
        return "--track " + ("g-track-1" if self.is_trial else " ".join(usual))


def find(pattern: str, text: str) -> tuple[str, ...]:
    """Return the groups of the first match."""
    match = re.search(pattern, text, re.MULTILINE)
    if match is None:
        raise MeasurementError(f"nothing matches {pattern!r} in:\n{text}")
    return match.groups()


def rows_of(text: str) -> list[list[str]]:
    """Return the cells of a printed table, from below its heading to the first empty line."""
    return [line.split() for line in text.split("\n\n")[0].splitlines()[1:]]


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [heading, *rows]]
    lines.insert(1, "|---" * len(heading) + "|")
    return "\n".join(lines)


def wilson_interval(hits: int, cases: int) -> tuple[float, float]:
    """Return the 95 % interval of a rate. Unlike the normal law's, it holds near 0 and 1 too."""
    z = statistics.NormalDist().inv_cdf(0.975)
    middle = hits + z**2 / 2
    spread = z * math.sqrt(hits * (cases - hits) / cases + z**2 / 4)
    return max(middle - spread, 0.0) / (cases + z**2), (middle + spread) / (cases + z**2)


def rate(hits: int, cases: int) -> str:
    if cases == 0:
        return "no case"
    least, most = wilson_interval(hits, cases)
    # Rounded outwards, so that a rate which is not certain never looks so.
    least_percent, most_percent = math.floor(100 * least), min(math.ceil(100 * most), 100)
    return f"{hits} of {cases} ({least_percent} to {most_percent} %)"


def rate_of(outcomes: Iterable[bool]) -> str:
    listed = list(outcomes)
    return rate(sum(listed), len(listed))


def mean_and_worst(values: Sequence[float], decimals: int = 0) -> str:
    return f"{statistics.mean(values):,.{decimals}f}; {max(values):,.{decimals}f}"


@dataclass(frozen=True)
class Laps:
    """A row of `bench pace`, in seconds. A lap is None if none was valid."""

    track: str
    ours: float | None
    rival: float | None
    offline: float | None

    @staticmethod
    def read(cells: list[str]) -> "Laps":
        # Where no rival set a lap its name is missing, so later cells count from the end.
        laps = [None if it == "-" else float(it) for it in (cells[1], cells[2], cells[-2])]
        return Laps(cells[0], *laps)

    @property
    def ratio(self) -> float | None:
        return self.ours / self.rival if self.ours and self.rival else None


def pace_summary(outputs: Sequence[str]) -> str:
    """Sum up runs of `bench pace` that each cover equally many tracks."""
    laps = [Laps.read(cells) for output in outputs for cells in rows_of(output)]
    ratios = {it.track: it.ratio for it in laps if it.ratio}
    errors = [100 * abs(it.offline / it.ours - 1) for it in laps if it.offline and it.ours]
    if not ratios or not errors:
        raise MeasurementError("no track has a valid lap to compare ours with")
    worst = max(ratios, key=lambda track: ratios[track])
    clean = sum(int(find(r"no wall touched (\d+)", it)[0]) for it in outputs)
    gaps = {
        part: statistics.mean(float(find(rf"{part} (-?\d+\.\d)", it)[0]) for it in outputs)
        for part in GAP_PARTS
    }
    mean_ratio = statistics.geometric_mean(ratios.values())
    rows = [
        ("Ratio: mean; worst", f"{mean_ratio:.3f}; {ratios[worst]:.3f} on {worst}"),
        ("Ahead of every rival", rate_of(ratio < 1 for ratio in ratios.values())),
        ("With a valid lap", rate_of(it.ours is not None for it in laps)),
        ("With no wall touched", rate(clean, len(laps))),
        ("Error of the offline lap, %: mean; worst", mean_and_worst(errors, 1)),
        ("Mean gap to the reference lap, %", ", ".join(f"{k} {v:.1f}" for k, v in gaps.items())),
    ]
    return table(["Figure", "Result"], rows)


def speed_dreams(bench: Bench) -> str:
    def race(pair: tuple[str, str]) -> str:
        rivals = "--against usr,shadow,simplix,dandroid"
        return bench.run(
            f"bench pace --game speed-dreams {rivals} --car {pair[0]} --track {pair[1]}"
        )

    pairs = PAIRS[: bench.count(len(PAIRS))]
    # A command with one track uses one core.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outputs = list(pool.map(race, pairs))
    cells = [rows_of(output)[0] for output in outputs]
    rows = [(*pair, it[1], it[2], it[-3]) for pair, it in zip(pairs, cells, strict=True)]
    laps = table(["Car", "Track", "Our lap, s", "The best rival's, s", "Ratio"], rows)
    return f"{pace_summary(outputs)}\n\n{laps}"


def torcs(bench: Bench) -> str:
    rivals = "--against berniw,bt,inferno"
    return pace_summary([bench.run(f"bench pace --game torcs {rivals} {bench.tracks()}")])


def races(bench: Bench) -> str:
    rivals = "--against berniw,bt,inferno,lliaw,olethros,tita"
    command = f"race --game torcs {bench.tracks()} --km {bench.count(8)} {rivals} --json"
    results = json.loads(bench.run(command))
    rows = [
        ("Finished", rate_of(it["finished"] for it in results)),
        ("Won", rate_of(it["position"] == 1 for it in results)),
        ("Touched a car", rate_of(it["touched_car"] for it in results)),
        ("Touched a wall", rate_of(it["touched_wall"] for it in results)),
        ("Damage: mean; worst", mean_and_worst([it["damage"] for it in results])),
    ]
    return table(["Figure", "Result"], rows)


def passing(bench: Bench) -> str:
    def column(option: str) -> list[object]:
        output = bench.run(f"bench passing {bench.tracks()} --sprints {bench.count(3)} {option}")
        passes = {it[0]: int(it[1]) for it in rows_of(output)}
        # A track on which it passes nobody counts with all the time that it lost.
        lost_s = {it[0]: float(it[2]) / max(int(it[1]), 1) for it in rows_of(output)}
        worst = max(lost_s, key=lambda track: lost_s[track])
        lost, *touches = [
            find(rf"^{name} +(\S+ \(.*\))", output)[0]
            for name in ["lost_s", "touches", "ran_into", "walls"]
        ]
        return [sum(passes.values()), lost, f"{lost_s[worst]:.1f} on {worst}", *touches]

    names = [
        "Passes",
        "Seconds lost in a pass",
        "The same on the worst track",
        "Touches in 100 passes",
        "Those with the other car ahead",
        "Walls touched in 100 passes",
    ]
    rows = zip(names, column(""), column("--mistakes"), strict=True)
    return table(["Figure", "Steady rivals", "With `--mistakes`"], rows)


def obstacles(bench: Bench) -> str:
    output = bench.run(f"bench obstacles {bench.tracks()} --cases {3 * bench.count(10)}")
    rows = []
    for kind in ["standing", "reversing", "wrong way"]:
        cases, *counts = map(int, find(rf"^{kind} +(\d+) +(\d+) +(\d+) +(\d+)$", output))
        rows.append([kind, *(rate(count, cases) for count in counts)])
    return table(["The other car", "Hit it", "Hit a wall", "Got by"], rows)


def crowds(bench: Bench) -> str:
    size = f"--races {bench.count(6)} --cars {2 if bench.is_trial else 20}"
    output = bench.run(f"bench crowds {bench.tracks(FEW_TRACKS)} {size}")
    *fields, _ = rows_of(output)
    cars = find(r"^of (\d+) cars", output)[0]
    # The cars of one race share their luck, so only races are independent cases.
    rows = []
    for column, name in enumerate(["Did not finish", "Touched a car", "Had a penalty"], start=2):
        counts = [int(field[column]) for field in fields]
        rows.append([name, sum(counts), max(counts), rate_of(it > 0 for it in counts)])
    return table(["Cars that", f"Of all {cars}", "In the worst race", "Races with any"], rows)


def mishaps(bench: Bench) -> str:
    def column(options: str) -> list[str]:
        command = f"bench mishaps {options} --cases {bench.count(100)} --json"
        cases: list[dict[str, Any]] = json.loads(bench.run(command))["cases"]
        seconds = [60.0 if it["seconds"] is None else it["seconds"] for it in cases]
        veers = [it for it in cases if it["mishap"].startswith("veer")]
        by_a_car = [it for it in cases if it["mishap"].startswith(("boxed", "blocked"))]
        return [
            rate_of(it["seconds"] is not None for it in cases),
            mean_and_worst(seconds, 1),
            mean_and_worst([it["damage"] for it in cases]),
            rate_of(it["hit_wall"] for it in veers),
            rate_of(it["hit_car"] for it in by_a_car),
        ]

    names = [
        "Recovered",
        "Seconds: mean; worst",
        "Damage: mean; worst",
        "Veers that hit a wall",
        "Hit the parked car",
    ]
    columns = {
        "unstuck in Speed Dreams": column("--game speed-dreams"),
        "unstuck in TORCS": column("--game torcs"),
        "inferno in TORCS": column("--game torcs --robot inferno"),
    }
    return table(["Figure", *columns], zip(names, *columns.values(), strict=True))


def pacing(bench: Bench) -> str:
    def row(name: str, options: str) -> list[str]:
        summary = r"Of (\d+) races, (\d+) were within (.*), the worst was (.*) off, and (\d+)"
        cases, hits, bound, worst, walls = find(summary, bench.run(f"bench pacing {options}"))
        return [name, bound, rate(int(hits), int(cases)), worst, rate(int(walls), int(cases))]

    rows = [
        row("A set lap", bench.tracks()),
        row("Matching", f"--match {bench.tracks(FEW_TRACKS)}"),
    ]
    return table(["Task", "Bound", "Within it", "Worst", "Touched a wall"], rows)


def field(bench: Bench) -> str:
    def column(game: str) -> list[str]:
        output = bench.run(f"bench field --game {game} --races {bench.count(20)}")
        *heats, _ = rows_of(output)
        passes = [int(heat[2]) for heat in heats]
        summary = r"(\d+) different winners\. Of (\d+) cars, (\d+) touched .* and (\d+) did not"
        winners, cars, touched, stranded = map(int, find(summary, output))
        return [
            f"{statistics.mean(passes):.1f}; {min(passes)}",
            f"{winners} in {len(heats)} races",
            rate(touched, cars),
            rate(stranded, cars),
        ]

    names = [
        "Passes in a race: mean; fewest",
        "Different winners",
        "Touched a car or a wall",
        "Did not finish",
    ]
    rows = zip(names, column("speed-dreams"), column("torcs"), strict=True)
    return table(["Figure", "Speed Dreams", "TORCS"], rows)


def speed(bench: Bench) -> str:
    physics = bench.run(f"bench physics {bench.tracks(FEW_TRACKS)}")
    mean = find(r"is (\S+) times as fast", physics)[0]
    worst = min(float(it[-1]) for it in rows_of(physics.split("\n\n", 1)[1]))
    cars = 2 if bench.is_trial else 40
    *_, tick, slow_tick = rows_of(bench.run(f"bench traffic --cars {cars} --laps 1"))[0]
    rows = [
        ("Speed of the offline physics over TORCS's: mean; worst", f"{mean}; {worst:.2f}"),
        (f"A driver's tick among {cars} cars, µs: mean; 99th percentile", f"{tick}; {slow_tick}"),
    ]
    return table(["Figure", "Result"], rows)


def planning(bench: Bench) -> str:
    rows = [(it[0], it[1], it[3]) for it in rows_of(bench.run("bench planning"))]
    return table(["Track, km", "Seconds", "Peak memory, MB"], rows)


PARTS: dict[str, Callable[[Bench], str]] = {
    "speed-dreams": speed_dreams,
    "torcs": torcs,
    "races": races,
    "passing": passing,
    "obstacles": obstacles,
    "crowds": crowds,
    "mishaps": mishaps,
    "pacing": pacing,
    "field": field,
    "speed": speed,
    "planning": planning,
}


def with_block(page: str, part: str, block: str) -> str:
    """Return the page with other text between a part's marks."""
    before, opening, rest = page.partition(f"<!-- {part} -->\n")
    old, closing, after = rest.partition("<!-- end -->\n")
    if not opening or not closing or "<!--" in old:
        raise MeasurementError(f"{PAGE} lacks a mark of the part {part}")
    return f"{before}{opening}\n{block}\n\n{closing}{after}"


def provenance() -> str:
    """Name the commit and the machine."""
    git = ["git", "-C", str(ROOT)]
    commit = subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()
    changes = subprocess.check_output([*git, "status", "--porcelain", "src"], text=True)
    state = ", with uncommitted changes," if changes else ""
    processor = find(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return f"Commit {commit}{state} on {len(os.sched_getaffinity(0))} cores of {processor}."


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} [all]")
    parser.add_argument(
        "--program",
        default=os.environ.get("UNSTUCK_PROGRAM", str(ROOT / "target/release/unstuck")),
        help="an optimised build of this commit [UNSTUCK_PROGRAM, or target/release/unstuck]",
    )
    parser.add_argument(
        "--prefix",
        default=os.environ.get("UNSTUCK_SPEED_DREAMS"),
        help="where Speed Dreams is installed [UNSTUCK_SPEED_DREAMS, or looked for]",
    )
    parser.add_argument(
        "--downloads",
        type=Path,
        default=os.environ.get("UNSTUCK_DOWNLOADS"),
        help="a folder with Speed Dreams' cars/ and tracks/ [UNSTUCK_DOWNLOADS, or the game's own]",
    )
    use = parser.add_mutually_exclusive_group()
    use.add_argument("--write", action="store_true", help="put each part into the page")
    use.add_argument("--trial", action="store_true", help="take tiny samples, to try the script")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part}; the parts are {', '.join(PARTS)}")
    if arguments.downloads and not (arguments.downloads / "tracks").is_dir():
        parser.error(f"{arguments.downloads} has no folder tracks/")
    return arguments


def measure(bench: Bench, parts: Iterable[str], writes: bool) -> list[str]:
    """Return the parts that failed. One that fails costs no other."""
    source, failed = provenance(), []
    for part in parts:
        start = time.monotonic()
        try:
            block = f"{PARTS[part](bench)}\n\n{source}"
            print(f"## {part}\n\n{block}\n", flush=True)
            if writes:
                page = with_block(PAGE.read_text(encoding="utf-8"), part, block)
                PAGE.write_text(page, encoding="utf-8")
        except (MeasurementError, OSError) as error:
            print(f"{part}: {error}", file=sys.stderr)
            failed.append(part)
        print(f"{part} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return failed


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as home:
        environment = dict(os.environ)
        if arguments.downloads:
            # The program looks for downloads where the game keeps them, in the user's folder.
            Path(home, ".speed-dreams-2").symlink_to(arguments.downloads.resolve())
            environment["HOME"] = home
        bench = Bench(arguments.program, arguments.prefix, environment, arguments.trial)
        failed = measure(bench, arguments.parts or PARTS, arguments.write)
    if failed:
        sys.exit(f"These parts failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
