"""A calibration table as someone saved it, with the precision of each printed number."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from calparity.data.cells import parse_numbers
from calparity.data.read import read_columns
from calparity.data.sheets import Dialect, plain_name
from calparity.data.vectors import as_vector
from calparity.errors import BadValuesError, InputError
from calparity.numerics.blocks import Floats

MAX_TABLE_ROWS = 200
BIN_LABEL = re.compile(r"[(\[]\s*(-?[\d.e+-]+)\s*[,;]\s*([\d.e+-]+)\s*[)\]]")
POSITIONS = ("mean", "midpoint", "median")
# What a column may hold, by the first of these patterns that its name matches. Others: anything.
MEANINGS = (
    (r"^(lower|lo|lwr|low|lcl|ll)$|(ci|conf|wilson).?(lo|l$)|lower.?(ci|lim)", ("lower", "left")),
    (r"^(upper|hi|upr|high|ucl|ul)$|(ci|conf|wilson).?(hi|u)|upper.?(ci|lim)", ("upper", "right")),
    (r"^(percent|rate|prob.true|fraction.of.positives)$", ("rate",)),
    (r"(obs\w*|event|actual|default).?(rate|freq|prop)", ("rate",)),
    (r"^(obs|observed|actual)$", ("rate", "events")),
    (r"^(prob.pred|midpoint|mid)$|(mean|avg).?(pred|prob|score|p$|pd$)", POSITIONS),
    (r"^(n|total|rows|size)$", ("n",)),
    (r"^(events|positives|defaults)$", ("events",)),
    (r"^count$", ("n", "events")),
)  # fmt: skip


@dataclass(frozen=True)
class Printed:
    values: Floats
    tolerance: Floats  # half a unit in the last printed place
    meanings: tuple[str, ...] | None


@dataclass(frozen=True)
class SavedTable:
    columns: dict[str, Printed]
    ignored: list[str]  # columns of text, and row numbers
    edges: list[Floats]  # that its labels or columns suggest

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).values)


def read_saved_table(source: Any, model: str) -> SavedTable:
    stored, _ = read_columns(source, [], Dialect())
    texts = {
        name: [str(cell) for cell in as_vector(column, name)] for name, column in stored.items()
    }
    # caret stacks its models in one table.
    if model in texts.get("calibModelVar", []):
        own = [name == model for name in texts["calibModelVar"]]
        texts = {name: np.compress(own, cells).tolist() for name, cells in texts.items()}
    if not 0 < max(map(len, texts.values()), default=0) <= MAX_TABLE_ROWS:
        raise InputError(f"The table must have 1 to {MAX_TABLE_ROWS} rows, one for each bin.")

    columns, ignored, edges = {}, [], []
    for name, cells in texts.items():
        meanings = next(
            (m for pattern, m in MEANINGS if re.search(pattern, plain_name(name))), None
        )
        labels = [label for cell in cells if (label := BIN_LABEL.fullmatch(cell.strip()))]
        try:
            values = parse_numbers(pa.array(cells, pa.string()), name)
        except BadValuesError as error:
            if meanings and not labels:
                raise InputError(f"In the table: {error}") from None
            edges.append(np.array([float(end) for label in labels for end in label.groups()]))
            values = np.full(len(cells), np.nan)
        if np.isnan(values).all() or (meanings is None and _is_numbering(name, values)):
            ignored.append(name)
        else:
            columns[name] = Printed(values, _tolerance(cells, values), meanings)
    if not columns:
        raise InputError("The table has no numbers. Pass the file with a row for each bin.")
    edges += [
        c.values
        for name, c in columns.items()
        if re.search("left|right|edge|from|^to$|cut|break", name.lower())
    ]
    inner = (np.union1d(e[(e > 0) & (e < 1)], [0, 1]) for e in edges)
    return SavedTable(columns, ignored, [e for e in inner if len(e) > 2])


def _is_numbering(name: str, values: Floats) -> bool:
    steps = np.diff(values)
    if re.search(
        "^(bin|group|decile|quantile|bucket|rank|tile|index|unnamed.*|x|v1|)$", name.lower()
    ):
        return bool(
            (values % 1 == 0).all()
            and (all(steps > 0) or all(steps < 0))
            and (np.abs(steps) == 1).any()
        )
    return name == "event" or (len(values) > 3 and values[0] in (0, 1) and bool((steps == 1).all()))


def _tolerance(cells: list[str], values: Floats) -> Floats:
    """Writers drop trailing zeros, so a short cell has the precision of its column's longest."""
    known = np.isfinite(values)
    printed = [
        Decimal(re.sub(r"\s*%$", "e-2", cell.strip().replace(",", ".")))
        for cell in np.compress(known, cells)
    ]
    last_place = np.array([int(number.as_tuple().exponent) for number in printed])
    first_place = np.array([number.adjusted() for number in printed])
    significant = (first_place - last_place).max(initial=0)
    place = np.minimum(last_place, np.maximum(last_place.min(initial=0), first_place - significant))
    tolerance = np.zeros(len(values))
    tolerance[known] = 10.0**place / 2
    return tolerance + 1e-11 * np.abs(np.nan_to_num(values))
