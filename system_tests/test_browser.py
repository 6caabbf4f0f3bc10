"""The report in headless Chromium, narrow and wide."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd

from calparity.cli import main
from python.tests.saved_files import SHARED

HOSTILE = "<script>document.title='run'</script> $\\frac$"
# Lays the page out at a width, and prints what the browser found.
PROBE = """<iframe src="a/report.html" style="width:{width}px;border:0"></iframe><script>
onload = () => {{
  const page = frames[0].document, root = page.documentElement;
  document.body.textContent = JSON.stringify({{
    overflow: root.scrollWidth - root.clientWidth,
    images: [...page.images].map(image => image.naturalWidth > 0),
    scripts: page.scripts.length,
    fetched: frames[0].performance.getEntriesByType("resource").length,
    label: page.body.innerText.includes("document.title="),
  }});
}};
</script>"""


def test_in_a_browser(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(SHARED / "german_credit.csv", dtype=str).replace(
        {"own": HOSTILE, "A": HOSTILE}
    )
    table.to_csv("in.csv", index=False)
    flags = (
        "--prob prob --prob forest --event Bad --by housing --grade grade --cost-fp 1 --cost-fn 5"
    )
    assert main(f"audit in.csv --outcome outcome {flags} -o a".split()) == 0
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "Install Chromium, which this test drives."
    browser = [
        chromium, "--headless", "--disable-gpu", "--no-first-run", "--disable-quic",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
        "--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]  # fmt: skip
    for width in (360, 1200):
        Path("probe.html").write_text(PROBE.format(width=width))
        dom = subprocess.check_output(
            [*browser, "--dump-dom", "probe.html"], text=True, timeout=120
        )
        found = json.loads(re.search("<body>(.*)</body>", dom, re.DOTALL)[1])
        assert found == {
            "overflow": 0,
            "images": [True] * 8,
            "scripts": 0,
            "fetched": 0,
            "label": True,
        }
