"""Tell what a draft has done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from chatproof.features.draft.changes import Change
from chatproof.reports.safe_text import one_line
from chatproof.reports.wording import counted
from chatproof.text.folding import listed

_MOST_LISTED = 15


@dataclass
class Outcome:
    """What a run found and did. `bare_pages` gave no probe, and `unchecked` are questions without a firm answer."""

    pages: int = 0
    added: int = 0
    past_the_limit: int = 0
    deleted: int = 0
    rejected: int = 0
    model_error: str | None = None
    warnings: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    bare_pages: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    not_compared: dict[str, list[str]] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)
    disputed: list[str] = field(default_factory=list)


def summary_of(outcome: Outcome, file: str, record: str) -> Iterator[str]:
    """Yields the lines. What to act on comes last."""
    yield f"Read {counted(outcome.pages, 'page')}."
    yield from _section("Not read:", [f"{address}: {why}" for address, why in outcome.unread.items()])
    yield from _section("Pages with no probe:", outcome.bare_pages, len(outcome.bare_pages))
    yield from _section("Questions with no short, firm answer; write their probes yourself:", outcome.unchecked)
    yield from _section("Questions left out, as the pages answer them in different ways:", outcome.disputed)
    lost = [f"{address}: {', '.join(ids)}" for address, ids in outcome.not_compared.items()]
    yield from _section("Probes whose page was not read; if it is gone, delete them:", lost, len(lost))
    changed = [f"{one.probe_id}: {_told(one)} ({one.address})" for one in outcome.changes]
    yield from _section("Facts that have changed on the site:", changed, len(changed))
    yield ""
    yield f"Added {counted(outcome.added, 'probe')} to {file}." if outcome.added else f"No probe was added to {file}."
    if outcome.rejected:
        yield f"Left out: {outcome.rejected:,} of the model's questions, which the pages did not bear out."
    if outcome.past_the_limit:
        yield f"Left out: {outcome.past_the_limit:,} more; raise --probes to get them."
    if outcome.deleted:
        yield f"Not added again: {outcome.deleted:,} that a reviewer took out. To start afresh, remove {record}."


def _told(change: Change) -> str:
    if not change.before:
        return "its page has changed; delete the probe if the page now answers it"
    if not change.now:
        return f"{listed(change.before)} is no longer there; correct or delete the probe"
    done = "updated" if change.is_updated else "kept as it is, so check it"
    return f"{listed(change.before)} is now {listed(change.now)}; {done}"


def _section(title: str, items: Sequence[str], most: int = _MOST_LISTED) -> Iterator[str]:
    if items:
        yield from ("", title, *(f"  {one_line(item, 400)}" for item in items[:most]))
    if len(items) > most:
        yield f"  and {len(items) - most:,} more"
