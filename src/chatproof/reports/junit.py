"""junit.xml, with each conversation as its test's output."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from chatproof.model.gate import Severity
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.reports.gate import bearing, doubt_of, excuse_of, tests_that
from chatproof.reports.overview import NOT_RUN, titled_attempts
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.terminal import conversation_text

# A CI server gates on this file, so a failure that stops no release is skipped here, as pytest writes an xfail.
_ELEMENTS = {"blocks": "failure", "broken": "error", "skipped": "skipped", "known": "skipped", "tolerated": "skipped"}


def junit_xml(run: Run) -> bytes:
    """Returns the file's content, in the schema of Jenkins's xUnit plugin."""
    # A CI server that reads only this file must not take a run that was cut short for a green one.
    doubt = doubt_of(run)
    is_incomplete = doubt is not None
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="chatproof",
        tests=str(len(run.probes) + len(run.not_run) + is_incomplete),
        failures=str(len(tests_that(run, "blocks"))),
        errors=str(len(tests_that(run, "broken")) + is_incomplete),
        skipped=str(len(tests_that(run, "skipped", "known", "tolerated")) + len(run.not_run)),
        time=f"{run.duration_s:.3f}",
        timestamp=run.started_at.isoformat(timespec="seconds"),
    )
    for result in run.probes:
        _describe(_case(suite, result.test, result.duration_s), result, run.gate.fail_on)
    for test in run.not_run:
        SubElement(_case(suite, test, 0), "skipped", message=NOT_RUN)
    if doubt:
        SubElement(_case(suite, "::incomplete run", 0), "error", message=one_line(doubt, 300))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _case(suite: Element, test: str, duration_s: float) -> Element:
    path, _, name = visible(test).partition("::")
    module = path.removesuffix(".py").replace("/", ".") or "chatproof"
    return SubElement(suite, "testcase", classname=module, name=name, time=f"{duration_s:.3f}")


def _describe(case: Element, result: Result, fail_on: Severity) -> None:
    names = ["project", "pass_rate", "diagnosis", *(["channel"] if result.channel != "browser" else [])]
    # As text, since the schema of Jenkins's xUnit plugin allows no <properties> in a test.
    facts = "\n".join(f"{name}: {one_line(str(value), 900)}" for name in names if (value := getattr(result, name)))
    if element := _ELEMENTS.get(bearing(result, fail_on)):
        reason = ": ".join(filter(None, [excuse_of(result, fail_on), result.reason]))
        SubElement(case, element, message=one_line(reason, 300)).text = visible(reason)
    last = f"Attempt {len(result.attempts)}, which decides" if len(result.attempts) > 1 else ""
    texts = []
    for title, attempt in titled_attempts(result):
        heading = (title or last) and f"{title or last}: {one_line(attempt.reason, 900)}".rstrip()
        files = [f"{file.kind}: {visible(file.path)}" for file in attempt.attachments if attempt.retried]
        texts.append("\n".join(filter(None, [heading, conversation_text(attempt), *files])))
    if output := "\n\n".join(filter(None, [facts, *texts])):
        # Jenkins and GitLab would attach any file that a reply names in this form.
        SubElement(case, "system-out").text = output.replace("[[ATTACHMENT|", "[[ATTACHMENT\\x7c")
