"""Draws the verdict above Allure's own page, as neither version has a place for it on its first screen."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import UTC
from importlib.resources import files

from chatproof.model.gate import Ticket, is_a_link
from chatproof.model.run import Run
from chatproof.reports.allure.results import fault_kind
from chatproof.reports.gate import tests_that
from chatproof.reports.overview import by_probe, counts, is_a_part, name_of
from chatproof.reports.safe_text import for_html, one_line
from chatproof.reports.verdict import Entry, ReleaseVerdict, Section
from chatproof.reports.wording import listed

_STYLE = (files(__package__) / "first_screen.css").read_text(encoding="utf-8")
_SCRIPT = (files(__package__) / "first_screen.js").read_text(encoding="utf-8")
_MAIN = ("blockers", "broken")
_LONGEST_TEXT = 600
_NAMES_SHOWN = 8


def with_verdict(page: str, run: Run, addresses: Mapping[str, str]) -> str:
    """Returns Allure's page with the verdict on top. `addresses` has each test's page, where that is known."""
    if run.kind == "sabotage":  # judges the tests, and not the bot
        return page
    drawn = f"{_verdict_html(run, addresses)}<script>{_SCRIPT}</script>"
    page = page.replace("</head>", f"<style>{_STYLE}</style></head>", 1)
    return re.sub(r"<body\b[^>]*>", lambda body: body[0] + drawn, page, count=1)


def _verdict_html(run: Run, addresses: Mapping[str, str]) -> str:
    verdict = ReleaseVerdict.of(run)
    mood = "ship" if verdict.ship else "undecided" if is_a_part(run) and not tests_that(run, "blocks") else "stop"
    facts = [counts(run), run.environment.get("URL", ""), f"{run.started_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"]
    main = "".join(_section(one, addresses) for one in verdict.sections if one.name in _MAIN)
    rest = "".join(_section(one, addresses) for one in verdict.sections if one.name not in _MAIN)
    columns = [f'<div class="{name}">{html}</div>' for name, html in (("main", main), ("rest", rest)) if html]
    return (
        f'<div id="verdict" class="{mood}" role="region" aria-label="Release verdict">'
        f"<header><h1>{for_html(verdict.headline)}</h1><div>"
        f'<p class="why">{_prose(verdict.why[:1].upper() + verdict.why[1:])}.</p>'
        f"<p>{for_html(' · '.join(one_line(fact) for fact in facts if fact))}</p>"
        f"<p>{_prose(' '.join(verdict.caveats))}</p>"
        f"</div><button>All tests &darr;</button></header>"
        f'<div class="columns">{"".join(columns)}</div></div>'
    )


def _section(section: Section, addresses: Mapping[str, str]) -> str:
    results = [first for entry in section.entries for first, *_ in by_probe(entry.results)]
    heading = f'<h2>{_prose(section.title)} <span class="count">{len(results)}</span></h2>'
    if section.name == "blockers" and len(results) > 1:  # tells of those that do not fit on the screen too
        kinds = Counter(map(fault_kind, results)).most_common()
        heading += f'<p class="kinds">{for_html(" · ".join(f"{kind}: {count}" for kind, count in kinds))}</p>'
    if section.brief:
        names = [_name(entry, addresses) + _notes(entry) for entry in section.entries]
        body = f'<p class="names">{listed(names, _NAMES_SHOWN)}</p>'
    else:
        body = f"<ul>{''.join(_entry(entry, addresses) for entry in section.entries)}</ul>"
    return f'<section class="{section.name}">{heading}{body}</section>'


def _entry(entry: Entry, addresses: Mapping[str, str]) -> str:
    title = _name(entry, addresses) + _notes(entry) + "".join(map(_ticket, entry.tickets))
    reason = "; ".join(entry.reason.splitlines())
    rows = {"Question": entry.question, "Reply": entry.reply, "Reason": reason}
    shown = "".join(
        f'<dt>{label}</dt><dd class="{label.lower()}"><bdi>{for_html(one_line(text, _LONGEST_TEXT))}</bdi></dd>'
        for label, text in rows.items()
        if text
    )
    if entry.wordings:
        lines = "<br>".join(f"<bdi>{for_html(line)}</bdi>" for line in entry.wordings)
        shown += f'<dt>Wordings</dt><dd class="wordings">{lines}</dd>'
    return f'<li><p class="title">{title}</p><dl>{shown}</dl></li>'


def _name(entry: Entry, addresses: Mapping[str, str]) -> str:
    first = entry.results[0]
    name = f"<bdi>{for_html(one_line(entry.name, 160))}</bdi>"
    hint = for_html(one_line(": ".join(filter(None, [name_of(first), first.question])), 400))
    if address := addresses.get(first.test):
        return f'<a class="name" href="{for_html(address)}" title="{hint}">{name}</a>'
    return f'<b class="name" title="{hint}">{name}</b>'


def _notes(entry: Entry) -> str:
    return "".join(f' <span class="note">{for_html(one_line(note))}</span>' for note in entry.notes)


def _ticket(ticket: Ticket) -> str:
    name = f"<bdi>{for_html(one_line(ticket.name))}</bdi>"
    if ticket.url and is_a_link(ticket.url):  # a shard's results may have come from anywhere
        return f' <a class="ticket" href="{for_html(ticket.url)}" target="_blank" rel="noreferrer">{name}</a>'
    return f' <span class="ticket">{name}</span>'


def _prose(text: str) -> str:
    """Escapes one of the verdict's sentences, in which a command stands between backticks."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", for_html(one_line(text, _LONGEST_TEXT)))
