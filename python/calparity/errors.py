"""The errors that calparity raises on purpose."""

import importlib
from types import ModuleType
from typing import Any


class InputError(ValueError):
    """The input cannot be used. The message gives the cause and the remedy."""


class BadValuesError(InputError):
    """The values of one vector that are marked in `bad` cannot be used."""

    def __init__(self, bad: Any, name: str, problem: str, remedy: str) -> None:
        super().__init__(bad, name, problem, remedy)
        self.bad, self.name, self.problem, self.remedy = bad, name, problem, remedy

    def __str__(self) -> str:
        return self.describe(self.bad.sum(), f", the first in row {self.bad.argmax() + 1}")

    def describe(self, count: float, place: str) -> str:
        """The message, for callers that know better than a row number where the values are."""
        values = f"{count:.0f} value{'' if count == 1 else 's'}"
        return f"`{self.name}` has {values} {self.problem}{place}. {self.remedy}"


class NoEstimateError(ValueError):
    """The input is valid, but the estimate does not exist for it."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"No estimate: {self.cause}. Use more data, or a simpler method."


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the package {module}. In calparity's source folder, run: "
            f'pip install ".[{extra}]"'
        ) from error
