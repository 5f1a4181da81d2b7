"""junit.xml, with each conversation as its test's output."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from chatproof.model.result import Attempt, Result, Run
from chatproof.reports.digest import NOT_RUN, retried_title
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.terminal import conversation_text

_ELEMENTS = {"failed": "failure", "broken": "error", "skipped": "skipped"}


def junit_xml(run: Run) -> bytes:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="chatproof",
        tests=str(len(run.probes) + len(run.not_run)),
        failures=str(run.count("failed")),
        errors=str(run.count("broken")),
        skipped=str(run.count("skipped") + len(run.not_run)),
        time=f"{run.duration_s:.3f}",
        timestamp=run.started_at.isoformat(timespec="seconds"),
    )
    for result in run.probes:
        _describe(_case(suite, result.test, result.duration_s), result)
    for test in run.not_run:
        SubElement(_case(suite, test, 0), "skipped", message=NOT_RUN)
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _case(suite: Element, test: str, duration_s: float) -> Element:
    path, _, name = visible(test).partition("::")
    module = path.removesuffix(".py").replace("/", ".") or "chatproof"
    return SubElement(suite, "testcase", classname=module, name=name, time=f"{duration_s:.3f}")


def _describe(case: Element, result: Result) -> None:
    if result.project:
        SubElement(SubElement(case, "properties"), "property", name="project", value=visible(result.project))
    if result.verdict in _ELEMENTS:
        SubElement(case, _ELEMENTS[result.verdict], message=one_line(result.reason, 300)).text = visible(result.reason)
    is_retried = any(attempt.retried for attempt in result.attempts)
    texts = [_attempt_text(number, one, is_retried) for number, one in enumerate(result.attempts, 1)]
    if output := "\n\n".join(filter(None, texts)):
        # Jenkins and GitLab would attach any file that a reply names in this form.
        SubElement(case, "system-out").text = output.replace("[[ATTACHMENT|", "[[ATTACHMENT\\x7c")


def _attempt_text(number: int, attempt: Attempt, is_one_of_several: bool) -> str:
    lines = [conversation_text(attempt)]
    if attempt.retried:
        files = [f"{file.kind}: {visible(file.path)}" for file in attempt.attachments]
        lines = [f"{retried_title(number)}: {one_line(attempt.reason, 900)}", *lines, *files]
    elif is_one_of_several:
        lines.insert(0, f"Attempt {number}, which decides:")
    return "\n".join(filter(None, lines))
