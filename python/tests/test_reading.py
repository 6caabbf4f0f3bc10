"""Files as people save them give the clean file's result, or a message that names the cause."""

import gzip
import sys
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

import calparity as cp
from python.tests.saved_files import TEXT_FORMS, clean_table, text


def fingerprint(source, **options):
    record = cp.audit(source, "outcome", "prob", by="site", **options)
    assert list(record.tables["sample"]["subgroup"]) == ["(all)", "NA", "São Paulo", "Zürich"]
    return record.fingerprint


@pytest.fixture(scope="module")
def clean():
    return fingerprint(clean_table())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "predictions.dat"


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_text(form, path, clean):
    path.write_bytes(TEXT_FORMS[form]())
    assert fingerprint(path) == clean


def test_parquet_files_and_folders(path, tmp_path, clean):
    clean_table().to_parquet(path)
    assert fingerprint(path) == clean
    clean_table().to_parquet(tmp_path / "by site", partition_cols=["site"])
    assert fingerprint(tmp_path / "by site") == clean
    rounded = fingerprint(clean_table(), digits=3)
    assert (
        fingerprint(path, digits=3)
        == fingerprint(tmp_path / "by site", digits=3)
        == rounded
        != clean
    )


def test_a_folder_keeps_its_keys_as_text_and_every_files_columns(tmp_path):
    for key, more in (("01", {}), ("02", {"site": ["x"]})):
        (tmp_path / f"branch={key}").mkdir()
        pd.DataFrame({"y": [1], "p": [0.5], **more}).to_parquet(tmp_path / f"branch={key}" / "0")
    table = cp.read_predictions(tmp_path, "y", "p", labels=["branch", "site"], drop_missing=True)
    assert table.to_numpy().tolist() == [[1, 0.5, "02", "x"]]
    with pytest.raises(cp.InputError, match="lies in one"):
        cp.audit(tmp_path, "y", "p", output=tmp_path / "audit")


def test_large_parquet_goes_through_the_engine(path, clean, monkeypatch):
    monkeypatch.setattr("calparity.auditing.predictions.MAX_LOADED_ROWS", 100)
    pd.concat([clean_table(), clean_table()[:3].assign(prob=float("nan"))]).to_parquet(path)
    assert fingerprint(path, drop_missing=True) == clean
    summary = cp.audit(path, "outcome", "prob", drop_missing=True).manifest["input"]
    assert (summary["loaded_as"], summary["rows_read"], summary["rows_used"]) == (
        "counts",
        335,
        332,
    )


def test_parquet_decimals(path):
    pd.DataFrame({"y": [True], "p": [Decimal("0.076439")]}).to_parquet(path)
    assert cp.read_predictions(path, "y", "p")["p"].item() == 0.076439


def test_workbook(path):
    table = clean_table().round(12)  # a workbook holds 16 digits at most
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in [["Validation"], [], list(table), *table.to_numpy().tolist()]:
        sheet.append([None, *row])
    book.save(path)
    assert fingerprint(path) == fingerprint(table)
    sheet["C7"] = "high"
    book.save(path)
    with pytest.raises(cp.InputError, match='on line 7 \\("high"\\)'):
        fingerprint(path)
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(cp.InputError, match=r"sheets .* all fit"):
        fingerprint(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"outcome,prob\n1,0,35\n1,0,2\n", "Line 2 has 3 cells but the header has 2"),
        (b'outcome,prob,note\n1,0.5,"a\n0,0.2,b\n0,0.1,c\n', "quote opens on line 2"),
        (b'outcome,prob,note\n1,0.5,"\n0,0.2,b\n0,0.1,"\n', "quote opens on line 2"),
        (b"prob,outcome\n1,0,1\n2,0,0\n", "Line 2 has 3 cells"),
        (b"outcome,prob\n1,0.5\noutcome,prob\n0,0.2\n", "on line 3"),
        (b"Title\n\ny;p\n1;0,5\n0;0,2\n", 'Use one of "y", "p"'),
        (gzip.compress(text().encode())[:-200], "cut short"),
        (b"PAR1 and then nothing", "cannot be read as Parquet"),
        (b"PK\x03\x04 and then nothing", "not a readable workbook"),
        (bytes(range(256)) * 9, "encoding|no column|damaged"),
    ],
)
def test_a_broken_file_names_the_cause(content, message, path):
    path.write_bytes(content)
    with pytest.raises(cp.InputError, match=message):
        cp.read_predictions(path, "outcome", "prob")


def test_explicit_layout(path):
    path.write_bytes("y:p\ny:p:город\n1:1,000:Омск\n".encode("cp1251"))
    table = cp.read_predictions(
        path, "y", "p", labels="город", any_score=True, sep=":", dec=",", encoding="cp1251", skip=1
    )
    assert table.to_numpy().tolist() == [[1, 1, "Омск"]]


def test_a_missing_extra_gives_its_command(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    openpyxl.Workbook().save(path)
    with pytest.raises(ImportError, match=r'pip install ".\[excel\]"'):
        cp.read_predictions(path, "y", "p")
