"""A click by the mouse goes to whatever is under it."""

from chatproof.browser.chat_page import reader_of

DODGES = """<button id="other" style="position: fixed; left: 500px; top: 0" onclick="hits.push('other')">Other</button>
<script>
  const hits = [];
  addEventListener("mousemove", () => {
    const { left, top } = go.getBoundingClientRect();
    Object.assign(other.style, { left: `${left}px`, top: `${top}px` });
    Object.assign(go.style, { position: "fixed", left: "600px", top: "100px" });
  }, { once: true });
</script>"""


def test_what_slips_under_the_pointer_is_not_clicked(open_chat, site):
    site.around = DODGES
    chat = open_chat()

    assert chat.ask("one").text == "Reply to one"
    assert chat.page.evaluate("[hits, other.style.left === '500px']") == [[], False]
    assert site.questions == ["one"]


def test_a_field_from_before_a_reload_names_nothing(open_chat):
    chat = open_chat()
    stale = reader_of(chat).widget.field
    chat.page.reload()

    assert chat.ask("one").text == "Reply to one"
    assert reader_of(chat).widget.field != stale
