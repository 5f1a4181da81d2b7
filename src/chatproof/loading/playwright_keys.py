"""The keys of Playwright Test that have no effect in chatproof. A configuration may have them, and is told so."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from chatproof.loading.parsers.tree import KeyPath, dotted
from chatproof.loading.spelling import folded, nearest
from chatproof.loading.validation import keys_of
from chatproof.model import settings, use

_OF_TESTS = [
    *("fullyParallel", "grep", "grepInvert", "ignoreSnapshots", "metadata", "respectGitIgnore", "snapshotDir"),
    *("snapshotPathTemplate", "testIgnore", "testMatch"),
]
# All those in Playwright 1.66's types/test.d.ts that the models lack.
NO_EFFECT: dict[type[BaseModel], list[str]] = {
    settings.Settings: [
        *_OF_TESTS,
        *("build", "captureGitInfo", "failOnFlakyTests", "forbidOnly", "globalSetup", "globalTeardown"),
        *("globalTimeout", "name", "preserveOutput", "quiet", "reporter", "reportSlowTests", "retryStrategy", "shard"),
        *("tag", "tsconfig", "updateSnapshots", "updateSourceMethod"),
    ],
    settings.Project: [*_OF_TESTS, "dependencies", "outputDir", "teardown", "testDir", "workers"],
    settings.Expect: ["toHaveScreenshot", "toMatchAriaSnapshot", "toMatchSnapshot", "toPass"],
    settings.WebServer: ["ignoreHTTPSErrors", "stderr", "stdout", "wait"],
    use.Use: ["locateOnlyVisible", "reuseContext"],
    use.ContextOptions: ["locateOnlyVisible", "logger", "recordHar", "recordVideo", "strictSelectors"],
    use.LaunchOptions: [
        *("artifactsDir", "downloadsPath", "handleSIGHUP", "handleSIGINT", "handleSIGTERM", "logger", "tracesDir"),
    ],
    use.ClientCertificate: ["cert", "key", "pfx"],
    use.RecordingOptions: ["attachments", "fps", "screenshots", "show", "size", "snapshots", "sources"],
    use.ScreenshotOptions: ["fullPage", "omitBackground"],
}
# Its list of conditions is for kinds of error, while chatproof retries by verdict.
NO_EFFECT_AS_A_LIST = "retries"
_LONG_FORMS = {"trace": use.RecordingOptions, "video": use.RecordingOptions, "screenshot": use.ScreenshotOptions}
# Where the loss of a key changes which tests run or what passes, the user is told how.
_CONSEQUENCES = {
    **dict.fromkeys(
        ("grep", "grepInvert", "shard", "testDir", "testIgnore", "testMatch"),
        "no test is left out; choose with -k, --project or --shard",
    ),
    **dict.fromkeys(
        ("dependencies", "globalSetup", "globalTeardown", "teardown"),
        "nothing is set up or torn down; do that in conftest.py",
    ),
    "failOnFlakyTests": "a broken test that passes on a retry does not fail the run",
    "globalTimeout": "the run has no time limit",
    "retries": "only a number counts, not a list",
    "wait": "only a url or a port is waited for",
    "workers": "the top level's holds",
}


def take_out_unused_keys(data: dict[str, Any]) -> str | None:
    """Removes the keys that have no effect, and returns one line that names them, if there are any."""
    names: dict[str | None, dict[str, None]] = {None: {}}
    for keys, section, model in _sections(data, settings.Settings, ()):
        unused = {folded(name): name for name in NO_EFFECT.get(model, [])}
        if model in (settings.Settings, settings.Project) and isinstance(section.get(NO_EFFECT_AS_A_LIST), list):
            unused[NO_EFFECT_AS_A_LIST] = NO_EFFECT_AS_A_LIST
        for written in list(section):
            if (name := unused.get(folded(written))) and section.pop(written) is not None:
                path = ".".join(key for key in (*keys, name) if isinstance(key, str))  # once for all projects
                names.setdefault(_CONSEQUENCES.get(name), {})[path] = None
    groups = [", ".join(paths) + (f" ({result})" if result else "") for result, paths in names.items() if paths]
    return f"these keys of Playwright Test have no effect in chatproof: {'; '.join(groups)}" if groups else None


def misspelt_keys(data: dict[str, Any]) -> Iterator[tuple[KeyPath, str]]:
    """Yields a problem for each unknown key that is nearest to one without effect, which the models cannot suggest."""
    for keys, section, model in _sections(data, settings.Settings, ()):
        unused, known = NO_EFFECT.get(model, []), keys_of(model)
        for name in (name for name in section if folded(name) not in known):
            if (meant := nearest(name, [*(key.name for key in known.values()), *unused])) in unused:
                cause = f"unknown key; did you mean {meant}? That has no effect in chatproof, so you can also remove it"
                yield (*keys, name), f"{dotted((*keys, name))}: {cause}"


def _sections(
    data: Any, model: type[BaseModel], keys: KeyPath
) -> Iterator[tuple[KeyPath, dict[str, Any], type[BaseModel]]]:
    """Yields each object of the configuration, with the keys that lead to it and its model."""
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _sections(item, model, (*keys, index))
    elif isinstance(data, dict):
        yield keys, data, model
        for key in keys_of(model).values():
            if inner := key.model or _LONG_FORMS.get(key.name):
                yield from _sections(data.get(key.name), inner, (*keys, key.name))
