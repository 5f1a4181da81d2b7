"""A block or a reload that the script has brought about is an error for the test to look at, and has no advice."""

DEMAND = "Please sign in to continue."
RELOAD_AT_AN_ERROR = """new MutationObserver(() => document.querySelector(".error") && location.reload())
    .observe(document.body, { childList: true, subtree: true })"""


def test_a_demand_to_sign_in(open_scripted):
    scripted = open_scripted()
    scripted.bot.reply(DEMAND)

    reply = scripted.ask("json question")

    assert reply.outcome == "error"
    assert reply.finished_because.startswith(
        f'a log-in wall: instead of a reply, the widget asks to sign in ("{DEMAND}") (scripted as'
    )


def test_a_reload_after_a_failure(open_scripted, page):
    scripted = open_scripted()
    scripted.bot.fail(401)
    page.evaluate(RELOAD_AT_AN_ERROR)

    reply = scripted.ask("json question")

    assert (reply.outcome, reply.finished_because) == ("error", "the chat request to /chat got HTTP 401 (scripted)")
