"""Time everything, print the tables, and fail if a peer's answer is not ours."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.commands import time_commands, time_large_audit
from benchmarks.inputs import SHAPES, simulate
from benchmarks.summary import HUGE, LARGE, SMALL, command_table, function_table
from benchmarks.timing import time_python

SLOW_SECONDS = 1  # a peer that takes longer at a million rows stops there
# The peers' default stopping rules leave them this far from the optimum.
LARGEST_GAP = 1e-3


def time_r(data, pattern, too_slow):
    with tempfile.TemporaryDirectory() as folder:
        for name, values in data.items():
            values.astype(float).tofile(Path(folder, name))
        subprocess.run(["Rscript", "benchmarks/timing.R", folder, pattern, *too_slow], check=True)
        return pd.read_csv(Path(folder, "results.csv")).to_dict("records")


def time_functions(timer, options):
    rows, too_slow = [], set()
    for size in sorted(options.rows):
        for shape in options.shapes:
            print(f"{timer.__name__}: {size:,} {shape} rows", file=sys.stderr)
            timed = timer(simulate(shape, size, options.seed), options.jobs, too_slow)
            rows += [row | {"rows": size, "shape": shape} for row in timed]
        if size >= LARGE:
            too_slow = {
                f"{r['job']}/{r['peer']}" for r in rows if r.get("peer_seconds", 0) > SLOW_SECONDS
            }
    columns = ["job", "rows", "shape", "seconds", "bytes", "peer", "peer_seconds", "gap"]
    return pd.DataFrame(rows, columns=columns)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[SMALL, LARGE, HUGE])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--jobs", default=".", help="a pattern that the jobs' names must match")
    parts = ["python", "r", "commands", "large"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()

    Path("out").mkdir(exist_ok=True)
    agreed = True
    for language, timer in (("Python", time_python), ("R", time_r)):
        if language.lower() in options.parts:
            timings = time_functions(timer, options)
            timings.to_csv(f"out/benchmark-{language.lower()}.csv", index=False)
            print(f"\n## {language}\n\n{function_table(timings)}", flush=True)
            wrong = timings[timings["peer"].notna() & ~(timings["gap"] <= LARGEST_GAP)]
            if len(wrong):
                agreed = False
                print(f"\nThese answers disagree:\n{wrong.to_string()}")
    with tempfile.TemporaryDirectory() as folder:
        commands = []
        for size in (SMALL, 100_000, LARGE) if "commands" in options.parts else ():
            commands += time_commands(simulate("continuous", size, options.seed), Path(folder))
        if "large" in options.parts:
            commands.append(time_large_audit(100_000_000, Path(folder)))
    if commands:
        print(f"\n## Commands\n\n{command_table(commands)}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
