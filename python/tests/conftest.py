import json

import matplotlib
import pytest

from calparity.cli import main

matplotlib.use("agg")


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the command in a scratch folder. Gives its exit code, and its JSON or else its text."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        code = main([*line.split(), *map(str, more)])
        printed = capsys.readouterr()
        assert code == 4 or "Traceback" not in printed.err
        return code, json.loads(printed.out) if "--json" in line else printed.out + printed.err

    return run
