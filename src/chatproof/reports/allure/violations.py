"""Shows what axe-core found: on the test's page, and as a step for each rule."""

from allure_commons.model2 import Parameter, TestStepResult

from chatproof.model.result import Violation
from chatproof.reports.safe_text import for_html, one_line

_MOST_ELEMENTS = 10
_CODE = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 4px 0; padding: 6px; background: #8881"


def violations_html(violations: list[Violation]) -> str:
    """Returns each rule with the markup of its elements, as text."""
    parts = []
    for one in violations:
        parts.append(f"<p><b>{for_html(_title(one))}</b><br>{for_html(one.url)}</p>")
        for element in one.elements[:_MOST_ELEMENTS]:
            parts.append(f'<pre style="{_CODE}">{for_html(element.markup)}</pre>')
            parts.append(f'<p style="white-space: pre-wrap; font-size: 12px">{for_html(element.fix)}</p>')
        if (more := len(one.elements) - _MOST_ELEMENTS) > 0:
            parts.append(f"<p>results.json lists {more} more.</p>")
    return "".join(parts)


def violation_steps(violations: list[Violation], at: int) -> list[TestStepResult]:
    """Returns a failed step for each rule, as the test's page shows only one of several samples."""
    return [
        TestStepResult(
            name=one_line(_title(one), 300),
            status="failed",
            start=at,
            stop=at,
            parameters=[
                Parameter(f"Element {number}", one_line(element.markup, 500))
                for number, element in enumerate(one.elements[:_MOST_ELEMENTS], 1)
            ],
        )
        for one in violations
    ]


def _title(violation: Violation) -> str:
    return f"{violation.rule} ({violation.impact}): {violation.help}"
