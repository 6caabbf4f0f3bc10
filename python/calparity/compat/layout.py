"""caret's printed confusion matrix, with numbers formatted as R formats them."""

import math
import sys

import pandas as pd

DIGITS = 4


def confusion_text(
    table: pd.DataFrame, overall: pd.Series, by_class: pd.Series, positive: str
) -> str:
    rounded = {name: _alone(value) for name, value in overall.items()}
    p_accuracy, p_mcnemar = _p_values([overall["AccuracyPValue"], overall["McnemarPValue"]])
    shown = by_class.drop(["Precision", "Recall", "F1"])
    blank = ("", "")
    entries = [
        blank,
        ("Accuracy", rounded["Accuracy"]),
        ("95% CI", f"({rounded['AccuracyLower']}, {rounded['AccuracyUpper']})"),
        ("No Information Rate", rounded["AccuracyNull"]),
        ("P-Value [Acc > NIR]", p_accuracy),
        blank,
        ("Kappa", rounded["Kappa"]),
        blank,
        ("Mcnemar's Test P-Value", p_mcnemar),
        blank,
        *zip(shown.index, _together(shown.tolist(), DIGITS), strict=True),
        blank,
        ("'Positive' Class", positive),
    ]
    statistics = [f"{name:>23} : {value}" if name else "" for name, value in entries]
    return "\n".join(["Confusion Matrix and Statistics", "", *_matrix(table), *statistics])


def _matrix(table: pd.DataFrame) -> list[str]:
    widest = _widest(table.index)
    stubs = [
        "Prediction",
        *(label.ljust(widest).rjust(max(10, widest + 2)) for label in table.index),
    ]
    digits = len(str(table.to_numpy().max()))
    columns = [[label, *(f"{count:{digits}}" for count in table[label])] for label in table]
    lines = [
        " ".join(
            [stub.ljust(len(stubs[1])), *(column[i].rjust(_widest(column)) for column in columns)]
        )
        for i, stub in enumerate(stubs)
    ]
    return [" " * len(stubs[1]) + "Reference", *lines]


def _widest(texts: list[str]) -> int:
    return max(map(len, texts))


def _alone(value: float) -> str:
    if math.isnan(value):
        return "NaN"
    # R's `round` takes the nearer candidate as measured in doubles, and the even one in a tie.
    steps = math.floor(value * 10**DIGITS), math.ceil(value * 10**DIGITS)
    nearest = min(steps, key=lambda step: (abs(step / 10**DIGITS - value), step % 2))
    return _together([nearest / 10**DIGITS], 15)[0]


def _together(values: list[float], digits: int) -> list[str]:
    """R's `format`: one notation for all, the narrower that shows `digits` significant digits."""
    known = [value for value in values if not math.isnan(value)]
    parts = [f"{abs(value):.{digits - 1}e}".split("e") for value in known]
    shown = [(len(mantissa.rstrip("0")) - 2, int(exponent)) for mantissa, exponent in parts]
    decimals = max([0, *(after - exponent for after, exponent in shown)])
    styles = f".{decimals}f", f".{max([0, *(after for after, _ in shown)])}e"
    options = [["NA" if math.isnan(x) else format(x, style) for x in values] for style in styles]
    texts = min(options, key=_widest)
    return [text.rjust(_widest(texts)) for text in texts]


def _p_values(values: list[float]) -> list[str]:
    """R's `format.pval`: tiny, small and other values are formatted apart."""
    values = [float(f"{p:.12g}") for p in values]  # a library's last bits must not break a tie
    texts: dict[float, str] = {}
    for low, high in ((sys.float_info.epsilon, 1e-4), (1e-4, 2)):
        if group := [p for p in values if low <= p < high]:
            texts |= dict(zip(group, _together(group, DIGITS), strict=True))
    width = max(map(len, texts.values()), default=9)
    tiny = "<2e-16" if width <= 6 else "< 2e-16" if width == 7 else "< 2.2e-16"
    return ["NA" if math.isnan(p) else texts.get(p, tiny) for p in values]
