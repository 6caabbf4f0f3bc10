"""One table of predictions, in the forms in which people save it."""

import gzip
from decimal import Decimal
from itertools import cycle
from pathlib import Path

import pandas as pd

SHARED = Path(__file__).parents[2] / "shared_data"


def names_here():
    return sorted(path.name for path in Path().iterdir())


def clean_table():
    table = pd.read_csv(SHARED / "pima.csv", dtype=str)
    sites = ["Zürich", "São Paulo", "NA"]
    return table.assign(prob=table["prob"].map(float), site=[sites[i % 3] for i in table.index])


def text(sep=",", end="\n", header=None, outcome=str, prob=repr, start=lambda i: ""):
    rows = enumerate(clean_table().itertuples(index=False), 1)
    lines = [start(i) + sep.join([outcome(y), prob(p), site]) for i, (y, p, site) in rows]
    return end.join([header or sep.join(["outcome", "prob", "site"]), *lines]) + end


def comma(p):
    return repr(p).replace(".", ",")


def percent(p):
    return f"{Decimal(repr(p)).scaleb(2)}%"


def mixed_case():
    cases = cycle([str.upper, str.lower, str])
    return lambda label: next(cases)(label)


TEXT_FORMS = {
    "plain": lambda: text().encode(),
    "no_last_newline": lambda: text().rstrip().encode(),
    "crlf": lambda: text(end="\r\n").encode(),
    "tabs": lambda: text("\t").encode(),
    "gzip": lambda: gzip.compress(text().encode()),
    "decimal_comma": lambda: text(";", prob=comma).encode(),
    "quoted_decimal_comma": lambda: text(prob=lambda p: f'"{comma(p)}"').encode(),
    "percent": lambda: text(prob=percent).encode(),
    "scientific": lambda: text(prob=lambda p: f"{p:.17E}").encode(),
    "byte_order_mark": lambda: text().encode("utf-8-sig"),
    "utf16": lambda: text("\t", "\r\n").encode("utf-16"),
    "cp1252": lambda: text(";", "\r\n", prob=comma).encode("cp1252"),
    "title_rows": lambda: ("Validation of prob, by outcome\nQ3, final,,\n\n" + text()).encode(),
    "sep_line": lambda: ("sep=;\n" + text(";")).encode(),
    "blank_rows": lambda: (text(start=lambda i: "\n,,\n" * (i % 100 == 0)) + ",,\n\n").encode(),
    "write_csv": lambda: text(header='"","outcome","prob","site"', start='"{}",'.format).encode(),
    "write_table": lambda: text("\t", start='"{}"\t'.format).encode(),
    "spaces_and_case": lambda: text(
        " , ", header=" OUTCOME , Prob ,Site", outcome=mixed_case()
    ).encode(),
}
