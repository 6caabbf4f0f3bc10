"""`explain` names each planted convention, and never explains a wrong table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

import calparity as cp
from python.tests.saved_files import SHARED

DATA = cp.read_predictions(SHARED / "diabetes.csv", "outcome", ["prob", "forest"])
Y, P = DATA["outcome"].to_numpy(), DATA["forest"].to_numpy()


def by(group, y=Y, p=P):
    grouped = pd.DataFrame({"y": y, "p": p}).groupby(group, observed=False)
    table = grouped.agg(n=("y", "size"), mean_pred=("p", "mean"), rate=("y", "mean"))
    return table.rename_axis("bin").reset_index()


def sklearn(**options):
    return pd.DataFrame(
        np.transpose(calibration_curve(Y, P, **options)), columns=["prob_true", "prob_pred"]
    )


def with_limits(method, alpha):
    table = by(np.floor(P * 5))
    lower, upper = proportion_confint(
        (table["rate"] * table["n"]).round(), table["n"], alpha, method
    )
    return table.assign(lower=lower, upper=upper)


RANK = P.argsort(kind="stable").argsort()
TABLES = {
    "caret": (
        cp.caret_calibration(Y, P),
        "11 bins of equal width.*midpoint in percent.*Clopper-Pearson 95%",
    ),
    "first level": (
        cp.caret_calibration(Y, P, event=0),
        "other class as the event, against the same",
    ),
    "1 - score": (by(np.ceil((1 - P) * 10), 1 - Y, 1 - P), "against 1 - score"),
    "cuts": (cp.caret_calibration(Y, P, cuts=[0.05, 0.2, 0.5]), "its own edges"),
    "scikit-learn": (sklearn(n_bins=10), "linspace or seq, closed on the right"),
    "dropped": (sklearn(n_bins=25), "25 bins.*empty bins dropped"),
    "quantile": (sklearn(n_bins=8, strategy="quantile"), "8 bins of equal size: percentiles"),
    "floor": (by(np.floor(P * 10)), r"floor\(p \* bins\).*moves \d+ rows"),
    "float32": (by(np.ceil(np.float32(P).astype(float) * 10)), "float32"),
    "pd.cut": (by(pd.cut(P, 10)), "range"),
    "qcut": (by(pd.qcut(P, 10)), "quantiles at"),
    "ntile": (by(np.repeat(range(10), [39] * 4 + [38] * 6)[RANK]), "ntile"),
    "descending": (by(RANK * 10 // len(P))[::-1], "row order.*highest bin first"),
    "from the top": (by((-P).argsort(kind="stable").argsort() * 10 // len(P)), "from the top"),
    "rounded": (by(P.round(1)).rename(columns={"bin": "p"}), r"round\(p \* 10\)"),
    "terciles": (by(pd.qcut(P, 3, labels=False)).rename(columns={"bin": "p"}), "3 bins"),
    "more columns": (
        by(np.floor(P * 5)).eval("mean_pred_diff = rate - mean_pred\noe = rate / mean_pred"),
        "observed over expected",
    ),
    "ours": (cp.decile_table(Y, P), "ties kept together.*Wilson 95%"),
    "empty kept": (cp.calibration_curve(Y, P, bins=25), "empty bins kept"),
    "Wald": (with_limits("normal", 0.1), "Wald, cut at 0 and 1, 90%"),
}


def explain(table, tmp_path, **saving):
    table.to_csv(tmp_path / "table.csv", **saving)
    return cp.explain_table(tmp_path / "table.csv", DATA, "outcome", "forest")


@pytest.mark.parametrize("digits", [None, "%.4f", "%.5g"])
@pytest.mark.parametrize("name", TABLES)
def test_a_planted_convention_is_named(name, digits, tmp_path):
    table, pattern = TABLES[name]
    finding = explain(table, tmp_path, float_format=digits)
    assert finding.verdict == "explained"
    assert pd.Series([" ".join(finding.sentences)]).str.contains(pattern).item(), finding


@pytest.mark.parametrize("name", TABLES)
def test_one_altered_rate_is_never_explained(name, tmp_path):
    table = TABLES[name][0].copy()
    column = next(column for column in ("rate", "Percent", "prob_true") if column in table)
    table.iloc[2, table.columns.get_loc(column)] += 0.0003
    finding = explain(table, tmp_path, float_format="%.4f")
    assert finding.verdict == "unexplained"
    assert f'"{column}" in these rows of the table: 3.' in repr(finding)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: t.assign(rate=t["mean_prob"], mean_prob=t["rate"]),
        lambda t: t.assign(lower=t["upper"], upper=t["lower"]),
        lambda t: t.assign(upper=cp.decile_table(Y, P, interval="jeffreys")["upper"]),
        lambda t: t.assign(n=t["n"] + (t["group"] == 4)),
        lambda t: t.assign(rate=t["rate"].mask(t["group"] == 4)),
        lambda t: t[["left", "right", "n", "mean_prob"]],
        lambda t: t[:-1],
        lambda t: t[["events"]].assign(predicted=t["rate"], outcome_rate=t["mean_prob"]),
        lambda t: t[["events"]].assign(observed_pct=t["mean_prob"] * 100),
        lambda t: t[["rate"]].assign(event=t["events"] + 7),
        lambda t: t[["rate"]].assign(ci_lower=t["left"], ci_upper=t["right"]),
        lambda t: t[["events"]].assign(x1=t["rate"].astype(object).mask(t["group"] == 4, "?")),
        lambda t: t[["rate"]].assign(pred=np.nan),
        lambda _: (t := TABLES["qcut"][0]).assign(bin=t["bin"].to_numpy()[::-1]),
    ],
)
def test_other_wrong_tables(spoil, tmp_path):
    assert explain(spoil(cp.decile_table(Y, P)), tmp_path).verdict == "unexplained"


def test_other_layouts(tmp_path):
    table = TABLES["qcut"][0]
    as_r = [
        f'"{i + 1}" "{label}" {n} {mean} {rate}' for i, label, n, mean, rate in table.itertuples()
    ]
    with_total = pd.concat([table, pd.DataFrame({"bin": ["Total"], "n": [len(P)]})])
    (tmp_path / "r.txt").write_text("\n".join([" ".join(table), *as_r]))
    np.savetxt(tmp_path / "numpy.txt", sklearn())
    for source in (tmp_path / "r.txt", tmp_path / "numpy.txt", with_total):
        assert cp.explain_table(source, DATA, "outcome", "forest").verdict == "explained"


def test_the_rows_that_move(tmp_path):
    ways = explain(TABLES["floor"][0], tmp_path).conventions
    way = next(way for way in ways if way["rule"] == "floor(p * bins)")
    moved = np.flatnonzero(np.floor(P * 10) != (np.arange(1, 10) / 10).searchsorted(P)) + 1
    assert (way["rows_moved"], way["first_rows_moved"]) == (len(moved), list(moved[:10]))


def test_the_command_says_when_the_data_cannot_tell(command):
    cp.sklearn_curve(Y, DATA["prob"]).to_csv("table.csv", sep=";", decimal=",", index=False)
    line = "explain table.csv --outcome outcome --prob {} --predictions"
    code, text = command(line.format("prob"), SHARED / "diabetes.csv")
    assert code == 0
    assert "these data cannot tell them apart" in text
    assert command(line.format("forest --json"), SHARED / "diabetes.csv")[0] == 1
