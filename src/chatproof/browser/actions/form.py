"""Fill in the latest form in the chat, send it and read the reply."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from playwright.sync_api import Error
from pydantic import BaseModel

from chatproof.browser.actions.own_text import OwnText
from chatproof.browser.actions.turn import ActionTurn, NotSentError, action_turn, drawing_deadline
from chatproof.browser.element import Element
from chatproof.browser.finding.widget import Widget
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError, first_line
from chatproof.model.reply import FormField, Reply

T = TypeVar("T")

# The options of a list may come a moment after the click.
_OPENING_S = 3
_LOOK_EVERY_MS = 100
_REJECTED = "the form did not take the values"
_TICKS = {"yes": True, "true": True, "no": False, "false": False, "": False}
_FORMATS = {"date": "a date such as 2030-12-31", "number": "a number"}
_E_MAIL = re.compile(r"\b(e.?)?mail|courriel|correo", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\(.*?\)")
_OPTIONS = "visibleMatches('[role=option]')?.map((one) => [one.innerText.trim(), numberOf(one)]) ?? []"


class _Part(BaseModel):
    """A field, as js/forms.js describes it."""

    field: FormField
    names: list[str]
    """Its label, and whatever else it is called."""
    targets: list[int]
    """What to type into or click: for radio buttons, one for each option."""
    is_list: bool
    """It is the browser's own."""
    is_dropdown: bool
    """It is a list that the page draws by itself."""


class _Form(BaseModel):
    fields: list[_Part]
    submit: int | None


class _Complaint(BaseModel):
    text: str
    is_marked: bool


def fill_form(reader: WidgetReader, prompt: str, values: Mapping[str, str]) -> Reply:
    """Raises NotSentError where the form is missing, or does not take the values."""
    reader.settle()
    widget, watcher = reader.widget, reader.widget.watch()
    for label in _assigned(values, _parts_of(_form_for(values, reader, watcher)).fields):
        _fill_in(widget, _form_for(values, reader, watcher), label, values[label])  # it may be drawn anew each time
    found = _form_for(values, reader, watcher)
    form = _parts_of(found)
    if objections := found.evaluate("it.objections()"):
        raise NotSentError(f"the browser did not take the values: {'; '.join(objections)}")
    held = [part.field for part in _assigned(values, form.fields).values()]
    given = [field.value for field in held if field.kind != "checkbox"]
    typed = [field.value for field in held if field.kind not in ("checkbox", "choice")]
    with action_turn(reader, reader.watch(), prompt, on_the_wire=max(typed or given, key=len, default="")) as turn:
        shown = [text for part in form.fields for text in (part.field.label, part.field.value)]
        turn.own = OwnText(given, [*shown, "yes no"])

        def has_gone(snapshot: PageSnapshot) -> bool:
            if turn.exchange.has_question or not found.evaluate("it.isOpen"):
                return True
            is_answered = any(not line.is_in_place_of_form for line in snapshot.lines)
            return is_answered or (turn.exchange.has_sent_anything and not _complaint_of(found).text)

        turn.has_gone = has_gone
        turn.send(lambda: _submit(widget, found, form))
        reply = reader.read(turn)
    _raise_if_rejected(found, turn, reply)
    return reply


def _raise_if_rejected(form: Element, turn: ActionTurn, reply: Reply) -> None:
    if reply.outcome == "blocked" or (reply.outcome == "unreadable" and not reply.text):
        return
    complaint = _complaint_of(form)
    is_all_in_the_form = all(passage.line.is_in_place_of_form for passage, _ in turn.reading.kept)
    if (complaint.is_marked and is_all_in_the_form) or (complaint.text and reply.outcome == "not_sent"):
        raise NotSentError(f'{_REJECTED}: "{complaint.text[:200] or "a field is invalid"}"')
    turn.raise_if_turned_down(_REJECTED, reply.outcome)
    if reply.outcome == "answered" and is_all_in_the_form and not reply.form and form.evaluate("it.isStillFilledIn"):
        raise BrokenError(f'the form stays open and shows "{reply.text[:200]}", which may mean that {_REJECTED}')


def _form_for(labels: Iterable[str], reader: WidgetReader, watcher: Watcher) -> Element:
    """Return the bot's latest form, or else a form for a rating or a newsletter, if only that has these labels."""
    widget, deadline = reader.widget, drawing_deadline(reader)
    while not (numbers := watcher.call("latestForms")):
        if time.monotonic() > deadline:
            raise NotSentError("the chat shows no form that can be filled in")
        pause(widget.page, _LOOK_EVERY_MS)
    forms = [Element(widget.field.frame, number) for number in numbers]
    for form in forms if len(forms) > 1 else []:
        with suppress(NotSentError):
            _assigned(labels, _parts_of(form).fields)
            return form
    return forms[0]


def _parts_of(form: Element) -> _Form:
    return _Form.model_validate(form.evaluate("it.parts()"))


def _complaint_of(form: Element) -> _Complaint:
    return _Complaint.model_validate(form.evaluate("it.complaint()"))


def _assigned(labels: Iterable[str], parts: list[_Part]) -> dict[str, _Part]:
    """Give each label its field."""
    assigned: dict[str, _Part] = {}
    listed = f"the form has {_listed([part.field.label for part in parts])}"
    for label in labels:
        found = _called(label, [([part.field.label, *part.names], part) for part in parts])
        if not found and _E_MAIL.search(label):  # such a field often has only an example in it
            found = [part for part in parts if part.field.kind == "email"]
        if len(found) != 1:
            raise NotSentError(f'{"several fields are" if found else "no field is"} called "{label}"; {listed}')
        if other := next((name for name, part in assigned.items() if part is found[0]), None):
            raise NotSentError(f'"{other}" and "{label}" name the same field; {listed}')
        assigned[label] = found[0]
    return assigned


def _called(wanted: str, named: Sequence[tuple[Sequence[str], T]]) -> list[T]:
    """Return the things of that name. The first name of each counts most, and a part of a name least."""
    key, words = gist(wanted), set(words_of(wanted))
    rounds = [
        [thing for names, thing in named if wanted.strip() == names[0]],
        [thing for names, thing in named if key and key in (gist(names[0]), gist(_IN_BRACKETS.sub("", names[0])))],
        [thing for names, thing in named if key and key in map(gist, names)],
        [thing for names, thing in named if words and words <= set(words_of(names[0]))],
    ]
    return next(filter(None, rounds), [])


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names) or "none"


def _fill_in(widget: Widget, form: Element, label: str, value: str) -> None:
    part = _assigned([label], _parts_of(form).fields)[label]
    targets = [Element(form.frame, number) for number in part.targets]
    field, first = part.field, targets[0]
    widget.finder.banners.uncover(first)
    if field.kind == "file":
        raise NotSentError(f'"{field.label}" takes a file; send that with upload')
    if field.kind == "checkbox":
        if (is_wanted := _TICKS.get(value.strip().lower())) is None:
            raise NotSentError(f'"{field.label}" is a checkbox; give it "yes" or "no"')
        if is_wanted != bool(field.value):
            widget.click(first)
    elif part.is_list:
        option = _option(field, value, [(label, label) for label in field.options])
        first.handle().select_option(label=option, timeout=widget.timeout_ms)
    elif part.is_dropdown:
        widget.click(_option(field, value, _opened_options(widget, first)))
    elif field.options:
        widget.click(_option(field, value, list(zip(field.options, targets, strict=True))))
    else:
        _type(widget, field, first, value)


def _type(widget: Widget, field: FormField, target: Element, value: str) -> None:
    try:
        target.handle().fill(value, timeout=widget.timeout_ms)
    except Error as error:
        if field.kind not in _FORMATS:
            raise NotSentError(f'"{field.label}" cannot be filled in ({first_line(error)})') from None
    held = target.evaluate("(it.blur(), valueOf(it))")  # some fields take their value only when they are left
    if field.kind in _FORMATS and gist(held) != gist(value) and held in ("", field.value):
        raise NotSentError(f'"{field.label}" takes {_FORMATS[field.kind]}, and not "{value}"')
    if value.strip().startswith(held) and value.strip() != held:
        raise NotSentError(f'"{field.label}" took only {len(held)} of {len(value)} characters')


def _option(field: FormField, value: str, options: Sequence[tuple[str, T]]) -> T:
    if len(found := _called(value, [([label], thing) for label, thing in options])) != 1:
        count = "several options" if found else "no option"
        raise NotSentError(f'"{field.label}" has {count} "{value}"; it offers {_listed([one for one, _ in options])}')
    return found[0]


def _opened_options(widget: Widget, box: Element) -> list[tuple[str, Element]]:
    """Open a list that the page draws by itself."""
    widget.click(box)
    deadline = time.monotonic() + _OPENING_S
    while not (options := box.evaluate(_OPTIONS)) and time.monotonic() < deadline:
        pause(widget.page, _LOOK_EVERY_MS)
    return [(label, Element(box.frame, number)) for label, number in options]


def _submit(widget: Widget, found: Element, form: _Form) -> None:
    if not form.submit:
        last = [part for part in form.fields if part.field.kind not in ("checkbox", "choice")][-1]
        Element(found.frame, last.targets[0]).handle().press("Enter", timeout=widget.timeout_ms)
        return
    button = Element(found.frame, form.submit)
    if not widget.gets_enabled(button):
        empty = [part.field.label for part in form.fields if not part.field.value]
        raise NotSentError("the form's button stayed disabled" + f"; still empty: {_listed(empty)}" * bool(empty))
    widget.click(button)
