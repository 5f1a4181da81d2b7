"""Put the trend into a set of Allure results, in the places that both Allure 2 and 3 show. It adds no test."""

import json
import uuid
from pathlib import Path
from typing import Any

from chatproof.reports.allure_files import TEST_LABEL, label_of, read_item
from chatproof.reports.allure_results import milliseconds, own_description, properties
from chatproof.reports.safe_text import one_line
from chatproof.reports.trend.figures import Course, Trend
from chatproof.reports.trend.page import TITLE, course_html, trend_page
from chatproof.reports.trend.text import bars, now_and_before, span
from chatproof.reports.wording import listed

_NAMES_ON_THE_FIRST_PAGE = 8
_BARS_ON_THE_FIRST_PAGE = 20


def add_trend(results: Path, trend: Trend, attachments_tab: str) -> None:
    """`attachments_tab` is where this version of Allure shows what is attached to the whole run."""
    _attach_page(results, trend)
    # First, as both versions fold the later lines away.
    environment = results / "environment.properties"
    environment.write_bytes(_headlines(trend, attachments_tab).encode() + environment.read_bytes())
    courses = {course.latest.test: course for course in trend.courses}
    for path in list(results.glob("*-result.json")):
        if (test := read_item(path)) and (course := courses.get(label_of(test, TEST_LABEL) or "")):
            _describe(test, course)
            path.unlink()  # it may be a hard link to the run's own file
            path.write_text(json.dumps(test), encoding="utf-8")


def _attach_page(results: Path, trend: Trend) -> None:
    source = f"{uuid.uuid4()}-attachment.html"
    (results / source).write_text(trend_page(trend), encoding="utf-8")
    at = milliseconds(trend.points[-1].run.started_at)
    attachments = [{"name": TITLE, "source": source, "type": "text/html", "timestamp": at}]
    (results / f"{uuid.uuid4()}-globals.json").write_text(json.dumps({"attachments": attachments}), encoding="utf-8")


def _headlines(trend: Trend, attachments_tab: str) -> str:
    """Allure 3 cuts a value off after some 30 characters."""
    names, times = [one_line(course.name) for course in trend.flaky], [point.median for point in trend.points]
    lines = {
        "Flaky": listed(names, _NAMES_ON_THE_FIRST_PAGE) or f"none in {span(trend)}",
        "Reply time": now_and_before(times),
        **({"Over runs": bars(times[-_BARS_ON_THE_FIRST_PAGE:])} if len(times) > 1 else {}),
        "Chart": f"see {attachments_tab}",
        **({"History": "; ".join(trend.notices)} if trend.notices else {}),
    }
    return properties(lines)


def _describe(test: dict[str, Any], course: Course) -> None:
    if course.flakiness:
        test["statusDetails"] = test.get("statusDetails", {}) | {"flaky": True}
        if (tag := {"name": "tag", "value": "flaky"}) not in test["labels"]:
            test["labels"].append(tag)
    if summary := course_html(course):
        test["descriptionHtml"] = summary + own_description(test.get("descriptionHtml"), test.get("description"))
