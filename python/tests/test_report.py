"""What the report says. system_tests/ shows it in a browser."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import calparity as cp
from calparity.report.findings import model_findings


def findings(rows, distort):
    rng = np.random.default_rng(2)
    x = rng.normal(-1, 1.2, rows)
    table = pd.DataFrame({"y": rng.random(rows) < expit(x), "p": expit(distort(x))})
    return " ".join(model_findings(cp.audit(table, "y", "p").tables, "p", 0.95))


@pytest.mark.parametrize(
    ("rows", "distort", "said", "unsaid"),
    [
        (60, lambda x: x, "too few events to tell", "No miscalibration"),
        (3, lambda x: x, "too few events to tell whether recalibration", "No miscalibration"),
        (5000, lambda x: x, "No miscalibration.*no gain", "too few|predicts"),
        (5000, lambda x: x + 0.6, "over-predicts on the whole.*in groups.*would help", "under-"),
        (5000, lambda x: x - 0.6, "under-predicts on the whole", "over-"),
        (5000, lambda x: 2 * x + 1, "too extreme", "reversed"),
        (5000, lambda x: -x, "event looks reversed", "No miscalibration"),
        (
            400_000,
            lambda x: x + 0.03,
            r"1\.\d+% fewer events.* 0\.\d+ percentage points",
            "too few",
        ),
    ],
)
def test_findings(rows, distort, said, unsaid):
    text = findings(rows, distort)
    assert re.search(said, text)
    assert not re.search(unsaid, text)


@pytest.mark.parametrize(
    "rows", ["0,0.01\n" * 50, "1,1\n", "0,0\n1,1\n" * 5, "0,0\n" * 9, "0,0.2\n1,0.8\n" * 9]
)
def test_degenerate_data_get_a_report(command, rows):
    Path("in.csv").write_text("y,p\n" + rows)
    assert command("audit in.csv --outcome y --prob p --cost-fp 1 --cost-fn 2 --no-r -o a")[0] == 0
    page = Path("a/report.html").read_text()
    assert re.search("too few (non-)?events to tell whether", page)
    assert "would help:" not in page
    assert "no estimate" in page


def test_a_reversed_subgroup_is_named():
    rng = np.random.default_rng(1)
    p, site = rng.random(20_000), np.where(np.arange(20_000) < 300, "odd", "rest")
    table = pd.DataFrame(
        {"y": rng.random(20_000) < p, "p": np.where(site == "odd", 1 - p, p), "site": site}
    )
    sentences = model_findings(cp.audit(table, "y", "p", by="site").tables, "p", 0.95)
    assert 'The event looks reversed in 1 of 2 subgroups: "odd".' in sentences
