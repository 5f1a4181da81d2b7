"""A masked screenshot is the very picture of a page that says [redacted]."""

import html

import pytest

from chatproof.browser.session import screen
from chatproof.browser.session.screenshots import mask_screenshots, masked_screenshot
from tests.redaction.test_secrets import TOKEN, knowing

MARK = "[redacted]"


def page_showing(token, password):
    split = "".join(f"<span>{token[at : at + 4]}</span>" for at in range(0, len(token), 4)) if token != MARK else MARK
    return f"""
        <p>Your key is {token}, and <b>{password}</b> is the latest password.</p><p>{split}</p>
        <input size="40" value="{token}"><input size="40" placeholder="{token}"><textarea>{token}</textarea>
        <select><option>{token}</option></select><p contenteditable spellcheck="false">{token}</p>
        <div><template shadowrootmode="open">In a shadow root: {token}</template></div>
        <svg height="30" width="400"><text y="20">{token}</text></svg>
        <iframe srcdoc="{html.escape(f"<p>{token}</p>")}"></iframe>
        <iframe sandbox src="data:text/html,{token}"></iframe>
        <iframe id="blank"></iframe><iframe id="written" src="javascript:false"></iframe>
        <iframe loading="lazy" src="http://127.0.0.1:9/" style="position: absolute; top: 90000px"></iframe>
        <script>
          blank.contentDocument.body.append("{token}");
          written.contentDocument.write("{token}");
          written.contentDocument.close();
        </script>"""


@pytest.fixture
def blank(browser):
    with browser.new_context() as context:
        yield context.new_page()


def picture_of(page, content):
    page.set_content(content)
    return page.screenshot()


def test_a_secret_is_masked_wherever_it_is_shown_and_the_page_gets_it_back(blank, tmp_path):
    expected, bare = picture_of(blank, page_showing(MARK, MARK)), picture_of(blank, page_showing(TOKEN, "test"))
    shoot = blank.screenshot
    mask_screenshots(blank, knowing(TOKEN, "test"))

    masked = blank.screenshot(path=tmp_path / "new" / "shot.png")

    assert masked == (tmp_path / "new" / "shot.png").read_bytes() == expected != bare
    assert shoot() == bare


def test_a_secret_stays_masked_while_the_page_draws_it_anew(blank):
    expected = picture_of(blank, f"<p>{MARK}</p>")
    blank.set_content(f"<p id=p>{TOKEN}</p><script>setInterval(() => p.innerHTML = '{TOKEN}', 10)</script>")
    mask_screenshots(blank, knowing(TOKEN))

    assert blank.screenshot() == expected


def test_a_secret_that_comes_after_the_page_was_read_is_masked(blank):
    expected = picture_of(blank, f"<p>{MARK}</p>")
    blank.set_content("<p></p>")
    seen = screen.read_screen(blank)
    blank.locator("p").evaluate("(p, text) => p.append(text)", TOKEN)

    assert masked_screenshot(blank, blank.screenshot, knowing(TOKEN), seen, is_at_rest=False) == expected


def test_a_frame_that_cannot_be_read_is_left_blank(blank):
    expected = picture_of(blank, "<p>Hello</p>")
    blank.set_content(f"<p>Hello</p><iframe srcdoc='{TOKEN}<script>getComputedStyle = null</script>'></iframe>")
    mask_screenshots(blank, knowing(TOKEN))

    assert blank.screenshot() == expected
