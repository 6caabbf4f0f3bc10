"""Fill the report's template."""

import math
import shlex
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import jinja2

from calparity.auditing.options import Options
from calparity.auditing.predictions import EVERYONE
from calparity.auditing.record import Audit
from calparity.data.table import as_names
from calparity.report.findings import model_findings, parity_sentence, part


def render_report(record: Audit, figures: list[tuple[str, str]]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("calparity.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = format_cell
    manifest, tables = record.manifest, record.tables
    options = manifest["options"]
    return environment.get_template("report.html.jinja").render(
        **manifest,
        name=Path(manifest["input"]["path"]).name,
        tables=tables,
        part=partial(part, tables),
        subgroups=[name for name in tables["sample"]["subgroup"].unique() if name != EVERYONE],
        agreement=parity_sentence(manifest["parity"]),
        findings={
            model: model_findings(tables, model, options["level"]) for model in options["prob"]
        },
        figures=figures,
        command=repeat_command(manifest),
    )


def format_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" * value
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "-\N{INFINITY}" if value < 0 else "\N{INFINITY}"
    return f"{value:,.0f}" if value % 1 == 0 or abs(value) >= 1000 else f"{value:#.4g}"


def repeat_command(manifest: dict[str, Any]) -> str:
    words = ["calparity", "audit", f"./{Path(manifest['input']['path']).name}"]
    for option in fields(Options):
        value, flag = manifest["options"][option.name], f"--{option.name.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value != option.default:
            words += [
                f"{flag}={text}"
                for text in as_names(value if isinstance(value, list) else str(value))
            ]
    return shlex.join([*words, "-o", "audit-again"])
