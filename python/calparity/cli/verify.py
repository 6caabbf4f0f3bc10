"""`calparity verify`."""

from argparse import Namespace
from dataclasses import asdict

from calparity.auditing.verify import verify_folder
from calparity.cli.outcome import DISAGREE, FINE, Outcome


def run(arguments: Namespace) -> Outcome:
    result = verify_folder(arguments.folder, arguments.input)
    verdict = "changed" if result.changed else "verified"
    sentences = result.changed or ["The files are as recorded, and the input gives their results."]
    text = "\n".join([f"Verdict: {verdict}.", *sentences, *result.notes])
    return Outcome(
        DISAGREE if result.changed else FINE, text, {"verdict": verdict, **asdict(result)}
    )
