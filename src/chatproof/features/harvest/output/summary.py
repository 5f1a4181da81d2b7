"""Tell what a harvest found, and what to do next."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from chatproof.features.harvest.data import Harvest, Topic
from chatproof.features.harvest.output.offers import offers_path
from chatproof.features.harvest.output.review_file import is_draft
from chatproof.loading.files import shown
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.wording import counted

_MOST_LISTED = 15
_STANDINGS = {"in_review": "in review", "left_out": "past --top"}


def summary(found: Harvest, out: Path, probe_dir: Path | None) -> str:
    """`probe_dir` is None outside a suite."""
    lines = [*_traffic(found, has_a_suite=probe_dir is not None), *_gaps(found), "", *_outcome(found, out, probe_dir)]
    return for_terminal("\n".join(lines))


def as_data(found: Harvest, out: Path, damaged_lines: int, warnings: list[str]) -> dict[str, object]:
    """Of the questions that were left out, only those that came more than once."""
    return {
        "format": 1,
        "file": shown(out),
        "conversations": found.conversations,
        "questions": found.questions,
        "distinct": len(found.topics),
        "covered": found.asked("covered"),
        "courtesies": found.courtesies,
        "unplayable": found.unplayable,
        "damaged_lines": damaged_lines,
        "added": [probe["id"] for probe in found.added],
        "warnings": warnings,
        "topics": [asdict(topic) for topic in found.topics if topic.standing != "left_out" or topic.asked > 1],
    }


def _traffic(found: Harvest, *, has_a_suite: bool) -> Iterator[str]:
    asked = f"{counted(found.conversations, 'conversation')}, {counted(found.questions, 'question')}"
    yield f"{asked}, {len(found.topics):,} distinct."
    aside = [f"{found.courtesies:,} with only a greeting or thanks"] * bool(found.courtesies)
    aside += [f"{found.unplayable:,} too long, or with too many or missing earlier turns"] * bool(found.unplayable)
    if aside:
        yield f"Messages set aside: {', '.join(aside)}."
    if has_a_suite and found.questions:
        covered = found.asked("covered")
        # Rounded down, so that 100% means all.
        share = 100 * covered // found.questions
        yield f"The suite covers {share}% of the questions ({covered:,} of {found.questions:,})."


def _gaps(found: Harvest) -> Iterator[str]:
    if not (gaps := [topic for topic in found.topics if topic.standing != "covered"]):
        return
    yield from ("", "The commonest questions without a probe:", f"{'asked':>7} {'liked':>6} {'disliked':>8}")
    drafts = {probe["id"] for probe in found.added if is_draft(probe)}
    for topic in gaps[:_MOST_LISTED]:
        standing = "new draft" if topic.probe_id in drafts else _STANDINGS.get(topic.standing, topic.standing)
        yield f"{topic.asked:>7,} {topic.liked:>6,} {topic.disliked:>8,}  {standing:<10}  {_question(topic)}"
    if len(gaps) > _MOST_LISTED:
        yield f"{'':>7} and {len(gaps) - _MOST_LISTED:,} more"


def _question(topic: Topic) -> str:
    *earlier, last = topic.questions
    return one_line(last, 70) + (f'  (after "{one_line(earlier[-1], 40)}")' if earlier else "")


def _outcome(found: Harvest, out: Path, probe_dir: Path | None) -> Iterator[str]:
    drafts, standings = sum(map(is_draft, found.added)), [topic.standing for topic in found.topics]
    answered = sum(not is_draft(probe) for probe in found.redrafted)
    if found.added:
        kinds = f"{len(found.added) - drafts:,} from a liked reply, {counted(drafts, 'draft')}"
        yield f"Added {counted(len(found.added), 'probe')} to {shown(out)}: {kinds}."
    else:
        yield f"No probe was added to {shown(out)}."
    if answered:
        yield f"{counted(answered, 'draft')} got a liked reply."
    if left_out := standings.count("left_out"):
        yield f"Left out: {counted(left_out, 'rarer question')}; raise --top for more."
    if deleted := standings.count("deleted"):
        record = shown(offers_path(out))
        yield f"Not added again: {deleted:,} that a reviewer took out. To start afresh, remove {record}."
    if found.added or answered:
        yield f"Next: check each answer and fill in each {{todo}}.\nThen {_way_in(out, probe_dir)}"


def _way_in(out: Path, probe_dir: Path | None) -> str:
    if probe_dir is None:
        return f"try them with `chatproof run {shown(out)} --url URL`."
    if out.resolve().is_relative_to(probe_dir.resolve()) and not out.name.startswith(("_", ".")):
        return "run the suite. The file is part of it already, reviewed or not."
    return f"try them with `chatproof run {shown(out)}`, and move the file into {shown(probe_dir)}."
