"""Time the commands, each in a process of its own, start-up included."""

import subprocess
import sys

import duckdb
import pandas as pd

import calparity

VAL_PROB = """
rows <- read.csv("a.csv")
invisible(loadNamespace("rms"))
cat(system.time(rms::val.prob(rows$p, rows$y, pl = FALSE))[["elapsed"]])
"""
LARGE = """
COPY (
  SELECT (random() < p)::TINYINT AS y, p
  FROM (SELECT random() * random() AS p FROM range({rows}))
) TO '{path}'
"""
# A fresh interpreter starts the command: a child of this large process would inherit its peak.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(words, folder):
    """Seconds, and the peak resident memory of the largest process in MB."""
    command = [sys.executable, "-c", MEASURE, "calparity", *words.split()]
    seconds, kilobytes = subprocess.check_output(command, cwd=folder).split()
    return {"seconds": float(seconds), "MB": int(kilobytes) / 1000}


def time_commands(data, folder):
    frame = pd.DataFrame(data)[["y", "p"]]
    frame.to_csv(folder / "a.csv", index=False)
    frame.round(9).to_csv(folder / "b.csv", index=False)
    calparity.caret_calibration(frame["y"], frame["p"]).to_csv(folder / "table.csv", index=False)
    columns = "--outcome y --prob p"
    for words in (
        "--help",
        f"audit a.csv {columns} -o audit --force",
        "verify audit",
        f"calibrate a.csv {columns} -o fit.json --force",
        "apply fit.json a.csv --prob p -o out.csv --force",
        f"compare a.csv b.csv {columns}",
        f"explain table.csv --predictions a.csv {columns}",
    ):
        best = min((run(words, folder) for _ in range(2)), key=lambda result: result["seconds"])
        yield {"command": words.split()[0], "rows": len(frame), **best}
    seconds = float(subprocess.check_output(["Rscript", "-e", VAL_PROB], cwd=folder))
    yield {"command": "(rms::val.prob alone)", "rows": len(frame), "seconds": seconds}


def time_large_audit(rows, folder):
    duckdb.sql(LARGE.format(rows=rows, path=folder / "large.parquet"))
    words = "audit large.parquet --outcome y --prob p --digits 6 -o large"
    return {"command": "audit of Parquet, --digits 6", "rows": rows, **run(words, folder)}
