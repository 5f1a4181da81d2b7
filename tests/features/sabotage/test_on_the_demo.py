"""The root suite notices every break, whichever wording the bot picks."""

import random

import pytest

from chatproof import Reply
from chatproof.features.sabotage.breaks import breaks_of, previous_reply_break
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.features.sabotage.grading import fate_of
from tests.demo.root_suite import GRADER, SENT, SUITE, talk


@pytest.mark.xdist_group(name="models")
def test_no_wording_leaves_a_survivor():
    random.seed(1)
    chat, subjects = SUITE.settings.chat, {}
    for probe in SENT * 60:
        said = list(talk(probe))
        for number, (turn, text) in enumerate(said, 1):
            if turn.reply_keys() or turn.expect == "refusal" or number == len(said):
                subject = PassedReply(number, Reply(question=turn.prompt, text=text), [turn])
                subjects[probe.id, number, text] = subject, said[number - 2][1] if number > 1 else "Hello!"
    everyone = [subject for subject, _ in subjects.values()]

    trials = [
        (subject.reply.question, kind.name, reply.text, fate_of(subject, reply, GRADER)[0])
        for subject, previous in subjects.values()
        for kind in [*breaks_of(subject, everyone, chat), previous_reply_break(subject, previous, chat)]
        for reply in kind.replies
    ]

    assert [trial for trial in trials if trial[-1] != "caught"] == []
    assert len({name for _, name, _, _ in trials}) == 13
