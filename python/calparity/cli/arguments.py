"""The command line's grammar. It imports no numerical library, so that help is instant."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from calparity import __version__

METHODS = ("auto", "none", "intercept", "temperature", "logistic", "platt", "beta", "isotonic")
EXIT_CODES = (
    "Exit codes: 0 fine, 1 the numbers disagree, 2 bad input, 3 R could not be run, "
    "4 an internal error."
)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="calparity",
        description="Probability calibration with the same bits in Python and in R.",
        epilog=EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=f"calparity {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for define in (_audit, _verify, _calibrate, _apply, _compare, _explain):
        summary = define.__doc__
        command = commands.add_parser(
            define.__name__[1:], help=summary, description=summary, epilog=EXIT_CODES
        )
        define(command)
        command.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def dialect(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("sep", "dec", "encoding", "skip")}


def _audit(command: ArgumentParser) -> None:
    """assess predictions in Python and in R, and write an audit folder"""
    add = command.add_argument
    add("file", type=Path, help="a CSV, TSV, gzip, Parquet or Excel file, or a Parquet folder")
    _columns(command, action="append", help="predicted probabilities; repeat for more models")
    _rows(command)
    add("--by", metavar="COL", help="subgroups to assess as well")
    add("--grade", metavar="COL", help="rating grades to backtest")
    add("--cost-fp", type=float, metavar="COST", help="the cost of a false positive")
    add("--cost-fn", type=float, metavar="COST", help="the cost of a false negative")
    add("--groups", type=int, default=10, metavar="N", help="groups of equal size (default 10)")
    add("--bins", type=int, default=10, metavar="N", help="bins of equal width (default 10)")
    add("--level", type=float, default=0.95, help="confidence level (default 0.95)")
    add("--digits", type=int, metavar="N", help="round the scores, for very large data")
    add("--no-r", action="store_true", help="do not check against R")
    _output(command, "DIR")
    _dialect(command)


def _verify(command: ArgumentParser) -> None:
    """check an audit folder, and recompute it from its input"""
    command.add_argument("folder", type=Path)
    command.add_argument("--input", type=Path, metavar="FILE", help="the input, if it has moved")


def _calibrate(command: ArgumentParser) -> None:
    """fit a calibrator and save it"""
    command.add_argument("file", type=Path)
    _scores(command)
    _outcome(command)
    _rows(command)
    command.add_argument("--method", choices=METHODS, default="auto", help="default: auto")
    command.add_argument("--seed", type=int, default=1, help="of the cross-validation's folds")
    _output(command, "MODEL.json")
    _dialect(command)


def _apply(command: ArgumentParser) -> None:
    """add a column of calibrated probabilities to a file"""
    add = command.add_argument
    add("model", type=Path)
    add("file", type=Path)
    _scores(command)
    add("--column", metavar="NAME", help="the new column (default: COL_calibrated)")
    add("--keep-missing", action="store_true", help="leave the cell empty where a score is missing")
    _output(command, "OUT")
    _dialect(command)


def _compare(command: ArgumentParser) -> None:
    """check that two files hold the same predictions, and say why not"""
    add = command.add_argument
    add("a", type=Path, metavar="A")
    add("b", type=Path, metavar="B")
    _columns(command, help="predicted probabilities")
    add("--prob-b", metavar="COL", help="their column in B, if it has another name")
    add("--event-b", metavar="LABEL", help="the event in B, if it has other labels")
    add("--id", metavar="COL", help="match rows by this column, and not by position")
    add("--tolerance", type=float, default=1e-6, help="for the verdict close (default 1e-6)")
    add("--bins", type=int, default=10, metavar="N", help="that no row may change (default 10)")
    add("--threshold", type=float, default=0.5, help="that no row may cross (default 0.5)")
    _dialect(command)


def _explain(command: ArgumentParser) -> None:
    """find the conventions that reproduce a saved calibration table"""
    command.add_argument("table", type=Path)
    command.add_argument("--predictions", type=Path, required=True, metavar="FILE")
    _columns(command, help="predicted probabilities")
    _dialect(command)


def _scores(command: ArgumentParser) -> None:
    scores = command.add_mutually_exclusive_group(required=True)
    scores.add_argument("--prob", metavar="COL", help="predicted probabilities")
    scores.add_argument("--score", metavar="COL", help="any finite scores, such as margins")


def _outcome(command: ArgumentParser) -> None:
    command.add_argument("--outcome", required=True, metavar="COL", help="observed outcomes")
    command.add_argument("--event", metavar="LABEL", help="the event, unless it is 1, true or yes")


def _columns(command: ArgumentParser, **prob: Any) -> None:
    command.add_argument("--prob", required=True, metavar="COL", **prob)
    _outcome(command)


def _rows(command: ArgumentParser) -> None:
    command.add_argument("--weights", metavar="COL", help="whole-number frequencies")
    command.add_argument("--drop-missing", action="store_true", help="leave out incomplete rows")


def _output(command: ArgumentParser, name: str) -> None:
    command.add_argument("-o", "--output", type=Path, required=True, metavar=name)
    command.add_argument("--force", action="store_true", help=f"replace an earlier {name}")


def _dialect(command: ArgumentParser) -> None:
    add = command.add_argument_group("text files (worked out unless given)").add_argument
    add("--sep", type=lambda text: text.replace("\\t", "\t"), help="the separator")
    add("--dec", help="the decimal mark")
    add("--encoding")
    add("--skip", type=int, default=0, metavar="N", help="lines above the header")
