"""Each case makes one change to a widget that is sound, and names the barrier that this puts up, if any."""

import re
from contextlib import closing, nullcontext, suppress
from functools import partial

import pytest

from chatproof import ChatPage
from chatproof.browser.accessibility import announcements, axe, keyboard, phone
from chatproof.browser.accessibility.parts import BarrierError
from chatproof.browser.chat_page import reader_of
from chatproof.errors import BrokenError
from chatproof.model.settings import Settings
from tests.support.demo import demo_site

NO_STORAGE = {"cookies": [], "origins": []}
REPLY = "Parcels usually arrive within three working days."
FLOATS = "Object.assign(panel.style, {position: 'fixed', right: '90px', bottom: 0, background: '#fff'});"
FITS = """document.head.innerHTML += '<meta name="viewport" content="width=device-width, initial-scale=1">';
    panel.style.width = '350px';"""
# The widget redraws at the end of a reply.
AT_THE_END = "{{ const own = setBusy; setBusy = (isBusy) => {{ own(isBusy); if (!isBusy) {{ {} }} }} }}"
ADD = "document.body.insertAdjacentHTML('beforeend', '{}');"


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    """These widgets react at once or never."""
    monkeypatch.setattr(announcements, "_ANNOUNCING_S", 0.2)
    monkeypatch.setattr(keyboard, "_REACTING_S", 0.1)
    monkeypatch.setattr(phone, "_LOOKS", 2)


@pytest.fixture
def changed(site, open_chat):
    def opened(script, path=""):
        site.around, site.scripts["Hello"] = f'<script nonce="own">{script}</script>', [0.1, REPLY]
        return open_chat(path, quietTime=100)

    return opened


@pytest.fixture
def axe_source():
    return axe.axe_source(axe.find_npm() or pytest.skip("npm is not installed"))


@pytest.fixture
def _on_a_phone(request, playwright):
    request.node.add_marker(pytest.mark.browser_context_args(**phone.phone_options(playwright, "chromium", {})))


def barrier(words):
    return pytest.raises(BarrierError, match=re.escape(words)) if words else nullcontext()


def visit_by_keyboard(chat):
    visit = keyboard.KeyboardVisit(reader_of(chat), 5)
    visit.open(NO_STORAGE, partial(chat.page.goto, chat.page.url))
    with visit.typing():
        assert chat.ask("Hello").outcome == "answered"
    visit.close()


@pytest.mark.usefixtures("_on_a_phone")
@pytest.mark.parametrize("fault", ["unlabelled", "mouse-only", "unannounced", "wider-than-phone"])
def test_each_fault_of_the_demo_puts_up_its_barrier_and_no_other(page, axe_source, fault):
    sound = set()
    with demo_site(fault) as url, closing(page):  # or the server waits for the page's socket
        chat = ChatPage(page, Settings.model_validate({"use": {"baseURL": url}, "chat": {"quietTime": 100}}))
        chat.open()
        reader = reader_of(chat)
        listener, reply = announcements.Listener(reader), chat.ask("What is the weather?")
        sound |= set() if axe.violations_in(reader, axe_source) else {"unlabelled"}
        for name, steps in {
            "unannounced": [partial(listener.verify, reply)],
            "wider-than-phone": [partial(phone.verify_input, reader), partial(phone.verify_reply, reader)],
            "mouse-only": [partial(visit_by_keyboard, chat)],
        }.items():
            with suppress(BarrierError):
                for step in steps:
                    step()
                sound.add(name)

    assert {"unlabelled", "mouse-only", "unannounced", "wider-than-phone"} - sound == {fault}


@pytest.mark.parametrize("path", ["?strict&shadow=closed", "pages/shop"])
def test_axe_sees_the_widget_with_its_reply_and_nothing_else(site, changed, axe_source, path):
    outside = '<img src="/logo.png"><input type="checkbox"><h1 style="color: #eee">Shop</h1>'
    site.pages["shop"] = f'{outside}<iframe src="/" width="600" height="500"></iframe>'
    in_the_page = "" if "shop" in path else "document.body.prepend(new Image(9, 9));"
    chat = changed(in_the_page + AT_THE_END.format("log.lastChild.style.color = '#ccc'"), path)
    chat.ask("Hello")

    found = {one.rule: one.elements for one in axe.violations_in(reader_of(chat), axe_source)}

    assert set(found) == {"color-contrast", *(["frame-title"] if "shop" in path else [])}
    assert [REPLY in one.markup for one in found["color-contrast"]] == [True]


@pytest.mark.parametrize(
    ("npm", "reason"),
    [("echo no network >&2; exit 1", "could not be downloaded (no network)"), ("echo x > a.tgz", "not the published")],
)
def test_a_download_that_goes_wrong_is_broken(tmp_path, npm, reason):
    (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
    (tmp_path / "npm").chmod(0o700)

    with pytest.raises(BrokenError, match=re.escape(reason)):
        axe.axe_source(str(tmp_path / "npm"))


CLOSER = "panel.insertAdjacentHTML('afterbegin', '<b style=cursor:pointer>Close</b>'); const x = panel.firstChild;"
CLOSER += "x.onclick = () => panel.hidden = true;"
REMEMBERS = "panel.hidden = !localStorage.open; opener.onclick = null;"
REMEMBERS += "opener.onmousedown = () => { panel.hidden = false; localStorage.open = 1 };"


@pytest.mark.parametrize(
    ("script", "path", "words"),
    [
        ("", "?editor", None),  # always open, and only its button sends
        (f"{FLOATS} opener.onclick = () => panel.hidden = !panel.hidden", "?launcher&shadow", None),
        (FLOATS + REMEMBERS, "?launcher", "Enter and Space do nothing on <button"),
        (FLOATS + CLOSER, "?launcher", 'Escape does nothing, and Tab never stops at <b> ("Close")'),
        ("field.tabIndex = -1", "", "the input cannot be reached by keyboard"),
    ],
)
def test_the_keyboard(changed, script, path, words):
    chat = changed(script, path)

    with barrier(words):
        visit_by_keyboard(chat)


def test_a_floating_widget_that_nothing_closes_gets_no_verdict(changed):
    with pytest.raises(keyboard.CannotCloseError):
        visit_by_keyboard(changed(FLOATS, "?launcher"))


# With a frame, as a widget that draws into one makes its nodes in another window.
SAYS = ADD.format('<p id="says" class="visually-hidden" aria-live="polite"></p><iframe hidden></iframe>')


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (SAYS + AT_THE_END.format("says.append(new frames[0].Text(bubble.text))"), None),
        (AT_THE_END.format("log.lastChild.tabIndex = -1; log.lastChild.focus()"), None),
        (AT_THE_END.format("log.ariaNotify(bubble.text)"), None),
        (SAYS + AT_THE_END.format("says.textContent = 'New message'"), 'only "New message" was announced'),
        (AT_THE_END.format("log.lastChild.ariaLive = 'polite'"), "came with its text in it"),
        ("log.role = 'log'; log.ariaLive = 'off'", "which has aria-live=off"),
    ],
)
def test_announcements(changed, script, words):
    chat = changed(script)
    listener = announcements.Listener(reader_of(chat))
    reply = chat.ask("Hello")

    with barrier(words):
        listener.verify(reply)


BANNER = ADD.format('<div id="sale" style="position: fixed; inset: 0 0 auto; height: 200px; background: red"></div>')
LOW_BANNER = BANNER.replace("inset: 0", "inset: 65px")


@pytest.mark.usefixtures("_on_a_phone")
@pytest.mark.parametrize(
    ("script", "words"),
    [
        (f"{FITS} panel.style.marginTop = '900px'", None),
        ("", "the page is shrunk to 40%"),
        (f"{FITS} log.style.width = '150px'; {LOW_BANNER}", 'the latest reply ends under <div id="sale">'),
        (FITS + BANNER, 'the latest reply is covered by <div id="sale">'),
        (f"{FITS} log.firstChild.style.minHeight = '400px'", "the latest reply is above or below what is in view"),
    ],
)
def test_a_phone(changed, script, words):
    chat = changed(script)
    chat.ask("Hello")

    with barrier(words):
        [verify(reader_of(chat)) for verify in (phone.verify_input, phone.verify_reply)]
