"""R's reader gives Python's bits, or an error: it never misreads."""

import numpy as np
import pytest

from parity_tests.bridge import Failure, both, call_r, r_columns
from python.tests.saved_files import TEXT_FORMS, clean_table

EXPLICIT = {"utf16": {"encoding": "UTF-16"}, "cp1252": {"encoding": "cp1252"}}


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_forms_of_one_file(form, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_bytes(TEXT_FORMS[form]())
    result = call_r(
        "read_predictions", str(path), "outcome", "prob", labels="site", **EXPLICIT.get(form, {})
    )
    assert not isinstance(result, Failure)
    columns, clean = r_columns(result), clean_table()
    assert list(columns["prob"]) == list(clean["prob"])
    assert [label.lower() for label in columns["outcome"]] == list(clean["outcome"].str.lower())
    assert columns["site"] == list(clean["site"])


@pytest.mark.parametrize("form", EXPLICIT)
def test_another_encoding_must_be_named(form, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_bytes(TEXT_FORMS[form]())
    assert "`encoding`" in call_r("read_predictions", str(path), "outcome", "prob").message


def test_decimals_are_correctly_rounded(tmp_path):
    rng = np.random.default_rng(1)
    texts = ["0.076439", "5e-324", ".5", "1.", "+0.25", "00.1", "1E-3", "7.6439 %"]
    texts += [f"{x:.6f}" for x in rng.random(30_000)] + list(map(repr, rng.random(30_000).tolist()))
    path = tmp_path / "predictions.csv"
    path.write_text("outcome,prob\n" + "".join(f"1,{text}\n" for text in texts))
    table = both("read_predictions", str(path), "outcome", "prob")
    assert table["prob"].tolist() == [float(text.replace(" %", "e-2")) for text in texts]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("outcome,p\n1,0.5\n", {}, 'no column "prob". Use one of "outcome", "p"'),
        ("outcome,prob,prob\n1,0.5,0.5\n", {}, '2 columns named "prob"'),
        ("outcome,prob\n1,0.5\n\n0,high\n", {}, 'as a number, the first on line 4 ("high")'),
        ("outcome,prob\n1,0.5\n0,35\n", {}, 'outside [0, 1], the first on line 3 ("35")'),
        ("outcome,prob\n1,0.5\n0,Inf\n", {}, "infinite, the first on line 3"),
        (
            "outcome,prob\n1,0.5\n0,\nNA,0.1\n",
            {},
            "`outcome` has 1 value missing, the first on line 4",
        ),
        (
            "outcome,prob\n1,0.5\n0,0.1\n0,0.1\n1,0.1\n2,0.1\n",
            {},
            'other than "0", "1", the first on line 6',
        ),
        ('outcome,prob,note\n1,0.5,"a\nb"\n0,x,c\n', {}, "on line 4"),
        ("outcome;prob;weights\n1;0,5;1.000\n", {"weights": "weights"}, "may be in thousands"),
        ("outcome;prob\n1;1,234\n0;17\n", {"any_score": True}, "may be in thousands"),
        ("outcome;prob\n1;0.5\n", {"dec": ","}, "cannot be read as a number"),
        ("outcome,prob,site\n1,0.5,a\n1,0.5,A\n", {"labels": "site"}, "only in letter case"),
        ("outcome,prob\n", {}, "no rows"),
    ],
)
def test_the_same_message(text, options, message, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text(text)
    assert message in both("read_predictions", str(path), "outcome", "prob", **options).message


@pytest.mark.parametrize("line", ["0,0,25,x", '0,0.5,"x', "0"])
@pytest.mark.parametrize("position", [1, 150, 300])
def test_a_broken_line_never_loses_rows(line, position, tmp_path):
    lines = ["outcome,prob,note", *(f"{i % 2},0.5,x" for i in range(299))]
    lines.insert(position, line)
    path = tmp_path / "predictions.csv"
    path.write_text("\n".join(lines) + "\n")
    result = call_r("read_predictions", str(path), "outcome", "prob")
    if line.endswith('"x') and not isinstance(result, Failure):  # a quote can be plain text
        assert list(r_columns(result)["prob"]) == [0.5] * 300
    else:
        assert result.kind == "InputError"


def test_missing_rows_are_dropped_alike(tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text("outcome,prob,weights\n1,0.5,2\n,,\nNA,0.1,1\n0,#N/A,1\n0,0.25,3\n")
    table = both(
        "read_predictions", str(path), "outcome", "prob", weights="weights", drop_missing=True
    )
    assert (table["weights"].tolist(), table.attrs["rows_read"]) == ([2, 3], 4)


@pytest.mark.parametrize(
    "content",
    [
        TEXT_FORMS["gzip"]()[:2000],
        b'outcome,prob,note\n1,0.5,a\n1,0.5,"\n0,0.2,b\n0,0.1,"\n',
        b"id,outcome,other,prob,rival\n1,0,1,0.1,0.2,\n2,1,0,0.3,0.4,\n",
        b"prob,outcome\n1,0,1\n2,0,0\n",
    ],
    ids=["cut short", "ditto marks", "trailing commas", "decimal commas"],
)
def test_what_r_could_misread_is_refused(content, tmp_path):
    (tmp_path / "in.csv").write_bytes(content)
    assert (
        call_r("read_predictions", str(tmp_path / "in.csv"), "outcome", "prob").kind == "InputError"
    )
