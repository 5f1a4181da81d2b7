import json
import zipfile


def test_a_trace_has_the_visitors_steps_and_none_of_the_readers_looks(context, open_unaided, tmp_path):
    context.tracing.start(snapshots=True)
    open_unaided("?launcher").ask("one")
    context.tracing.stop(path=tmp_path / "trace.zip")

    with zipfile.ZipFile(tmp_path / "trace.zip") as archive:
        events = [json.loads(line) for line in archive.read("trace.trace").splitlines()]
    methods = {event["method"] for event in events if event["type"] == "before"}
    assert {"goto", "mouseClick", "keyboardInsertText"} <= methods
    assert not {method for method in methods if method.startswith(("evaluate", "waitFor"))}
