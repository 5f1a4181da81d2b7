"""Send nothing, and read the next message."""

from chatproof.browser.actions.turn import ActionTurn, action_turn
from chatproof.browser.completion.turn import WidgetTurn
from chatproof.browser.reader import WidgetReader
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply


def wait_for_message(reader: WidgetReader, prompt: str, seconds: float) -> Reply:
    """Read the next message, if it begins within that time."""
    last = reader.give_up_late_text()
    was_a_wait = isinstance(last, ActionTurn) and last.is_waiting
    # Now, as the wait starts the routes afresh.
    early, notice = _after_a_hand_over(last) if last and not was_a_wait else ([], "")
    reader.settle()
    with action_turn(reader, reader.watch(), prompt, is_waiting=True) as turn:
        turn.wait_s, turn.has_gone = seconds, lambda _: True
        reply = reader.read(turn)
    if reply.outcome != "no_reply" or not early:
        return reply
    if notice:
        raise BrokenError(
            f'no further message came, but the last reply has "{early[0][:80]}" after "{notice[:80]}"; '
            "if that is the message to wait for, remove wait_s"
        )
    # The time at which it came belongs to the last turn.
    reason = "it came while the last reply was still being read"
    return Reply(question=prompt, text="\n\n".join(early), bubbles=early, finished_because=reason)


def _after_a_hand_over(turn: WidgetTurn) -> tuple[list[str], str]:
    """Return what a person wrote so soon that it was read with the bot's reply: after a notice, in another style.

    Text in the bot's own style may or may not be a person's. With such text, the notice is returned too.
    """
    last, spoken = turn.reading, turn.exchange.speech_gists()
    heard = [one for one in last.left_out if any(one.gist in it for it in spoken)]
    breaks = [one for one in last.left_out if one in last.notices or one.is_status]
    breaks += [one for one in heard if one.line.is_bare and not one.is_short]
    # In a style of its own, it may well have been left out of that reply.
    messages = [*last.kept, *((one, one.text) for one in heard if not (one in breaks or one.line.is_bare))]
    for notice in sorted(breaks, key=lambda one: one.index):
        before = {one.line.slot for one, _ in messages if one.index < notice.index}
        later = [pair for pair in messages if pair[0].index > notice.index]
        after = [(one.line.slot, text) for one, text in later if (one, text) in last.kept or not one.is_short]
        if before and (unlike := [text for slot, text in after if slot not in before]):
            return unlike, ""
        if before and after and notice in last.notices:
            return [text for _, text in after], notice.text
    return [], ""
