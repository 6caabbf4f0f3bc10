"""Reduce the timings to the tables that docs/benchmarks.md shows."""

import pandas as pd

from benchmarks.inputs import SHAPES

SMALL, LARGE, HUGE = 1000, 1_000_000, 10_000_000


def markdown(rows):
    frame = pd.DataFrame(rows).fillna("")
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def short(value):
    return "" if pd.isna(value) else f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def function_table(timings):
    """A row for each job. Ratios are the fastest peer's time over ours."""
    rows = []
    for job, runs in timings.groupby("job", sort=False):
        fastest = runs.sort_values("peer_seconds").drop_duplicates(["rows", "shape"])
        fastest = fastest.assign(ratio=fastest["peer_seconds"] / fastest["seconds"])
        small, large, huge = (
            fastest[fastest["rows"] == size].set_index("shape").reindex(SHAPES)
            for size in (SMALL, LARGE, HUGE)
        )
        ratios = [short(ratio) for ratio in large["ratio"].dropna()]
        rows.append(
            {
                "Job": job,
                "Fastest peer": ", ".join(large["peer"].dropna().unique()),
                "1,000: ms": short(small["seconds"].max() * 1000),
                "1,000: ratio": short(small["ratio"].min()),
                "1M: ms": short(large["seconds"].max() * 1000),
                "1M: ratios": " / ".join(ratios),
                "10M: ratio": short(huge["ratio"].min()),
                "Growth": short((huge["seconds"] / large["seconds"]).max()),
                "Bytes a row": short(huge["bytes"].max() / HUGE),
                "Gap": "" if runs["gap"].isna().all() else f"{runs['gap'].max():.0e}",
            }
        )
    return markdown(rows)


def command_table(timings):
    return markdown(
        {
            "Command": t["command"],
            "Rows": f"{t['rows']:,}",
            "Seconds": f"{t['seconds']:.2f}",
            "Peak MB": short(t.get("MB")),
        }
        for t in timings
    )
