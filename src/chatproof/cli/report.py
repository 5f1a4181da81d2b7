"""`chatproof report`."""

from pathlib import Path

from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.json_file import shown
from chatproof.reports.allure_report import find_allure, make_report
from chatproof.reports.folder import OutputFolder


def write_report(shards: list[Path], out: Path | None) -> None:
    suite = load_suite(find_config(Path.cwd()), will_browse=False)
    out = suite.out_dir(out)
    folder = OutputFolder(out, suite.history_dir(out))
    if allure := find_allure():
        print(f"The Allure report is at {make_report(allure, folder).as_uri()}")
    else:
        folder.latest_run()
        print(
            "No report was made, as neither `allure` nor `npx` is on PATH. Install Node.js (https://nodejs.org) or "
            "Allure (https://allurereport.org), and run `chatproof report` again. "
            f"The results are kept in {shown(folder.allure_results)}."
        )
