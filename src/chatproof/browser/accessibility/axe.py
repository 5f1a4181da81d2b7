"""Run axe-core on the open widget, and on no other part of the page."""

import base64
import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from playwright.sync_api import Frame

from chatproof.browser.accessibility.parts import call, elements, widget_parts
from chatproof.browser.element import Element, frame_elements
from chatproof.browser.reader import WidgetReader
from chatproof.browser.scripts import evaluate
from chatproof.browser.session.playwright_internals import untraced
from chatproof.errors import BrokenError
from chatproof.model.result import Violation

AXE_PACKAGE = "axe-core@4.14.1"
_SHA512 = "FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ=="
_DOWNLOAD_S = 90
_ANIMATIONS_MS = 2000
_IMPACTS = ["critical", "serious", "moderate", "minor"]
# The rules about a whole page match only <html> and its head, which are never among the parts.
_OPTIONS = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
    "iframes": False,  # each frame has a run of its own
    "preload": False,  # it would fetch the site's style sheets again
}
_AXE = 'globalThis[Symbol.for("chatproof.axe")]'
# The page's module loader must not see it, and a copy of axe that the page has stays in place.
_INSTALL = "() => {{ const own = window.axe, define = undefined, module = undefined;\n{}\n{} = axe; window.axe = own }}"
_RUN = f"""{_AXE}.run({{ include: argument.parts.map(numbered) }}, argument.options).then(({{ violations }}) =>
    violations.map(({{ id, impact, help, helpUrl, nodes }}) => ({{
        rule: id, impact, help, url: helpUrl,
        elements: nodes.map((node) => ({{ markup: node.html, fix: node.failureSummary ?? "" }})),
    }})))"""


def find_npm() -> str | None:
    return shutil.which("npm")


@cache
def axe_source(npm: str) -> str:
    """Return axe-core's script. npm downloads the package once, and has it in its cache from then on."""
    command = [npm, "pack", AXE_PACKAGE, "--prefer-offline", "--fetch-retries=0", "--loglevel=error"]
    advice = f"check that `npm pack {AXE_PACKAGE}` works on this machine"
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_DOWNLOAD_S, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BrokenError(f"axe-core could not be downloaded ({error}); {advice}") from None
        package = b"".join(path.read_bytes() for path in Path(folder).glob("*.tgz"))
    if done.returncode or not package:
        printed = " ".join(done.stderr.decode(errors="replace").splitlines()[:3])
        raise BrokenError(f"axe-core could not be downloaded ({printed}); {advice}")
    if base64.b64encode(hashlib.sha512(package).digest()).decode() != _SHA512:
        raise BrokenError(f"what npm gave as {AXE_PACKAGE} is not the published package; check npm's registry")
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        return (archive.extractfile("package/axe.min.js") or io.BytesIO()).read().decode()


def violations_in(reader: WidgetReader, source: str) -> list[Violation]:
    """Return the WCAG A and AA rules that the widget breaks, the gravest first."""
    reader.widget.page.mouse.move(0, 0)  # off the send button, which has other colours under the mouse
    by_rule: dict[str, Violation] = {}
    for frame, parts in _parts_by_frame(reader).items():
        call(frame, "animationsEnded(argument)", _ANIMATIONS_MS)
        _install(frame, source)
        for found in evaluate(frame, _RUN, {"parts": [one.number for one in parts], "options": _OPTIONS}):
            violation = Violation.model_validate(found)
            if (first := by_rule.setdefault(violation.rule, violation)) is not violation:
                first.elements += violation.elements
    return sorted(by_rule.values(), key=lambda one: _IMPACTS.index(one.impact))


def in_short(violations: list[Violation]) -> str:
    """Word the violations as the reason of a failure."""
    lines = [f"axe-core found that the widget breaks {len(violations)} of the WCAG A and AA rules:"]
    for one in violations:
        others = f" and {len(one.elements) - 1} more" if len(one.elements) > 1 else ""
        tag = " ".join(one.elements[0].markup.partition(">")[0].split())
        lines.append(f"{one.rule} ({one.impact}): {one.help}: {tag}>{others}")
    return "\n".join(lines)


def _install(frame: Frame, source: str) -> None:
    """No content security policy holds back what Playwright evaluates."""
    untraced(lambda: frame.evaluate(_INSTALL.format(source, _AXE)))


def _parts_by_frame(reader: WidgetReader) -> dict[Frame, list[Element]]:
    """Return the widget's parts, with the iframes around it and the documents inside it."""
    parts = widget_parts(reader)
    around = [iframe for part in parts for iframe in frame_elements(part.frame)[-1:]]
    for part in parts:  # it grows, as a frame may hold further frames
        for iframe in elements(part, "framesIn(it)"):
            if (inner := untraced(iframe.handle().content_frame)) and inner.url:
                parts.append(Element(inner, evaluate(inner, "numberOf(document.body)")))
    by_frame: dict[Frame, list[Element]] = {}
    for part in dict.fromkeys([*parts, *around]):
        by_frame.setdefault(part.frame, []).append(part)
    return by_frame
