import pytest

from chatproof.errors import InputError
from tests.features.importer.helpers import imported, passes, todos


def conversation(steps, mode=None):
    settings = {"botium.json": {"botium": {"Capabilities": {"SCRIPTING_MATCHING_MODE": mode}}}} if mode else {}
    (probe,) = imported({"spec/a.convo.txt": f"Name\n\n#me\nAsk\n\n{steps}", **settings}, "spec")
    return probe


@pytest.mark.parametrize(
    ("mode", "steps", "right", "wrong"),
    [
        (None, "#bot\nopen * to 5.", "We are OPEN\nfrom 9\nto 5.", "open from 9 to 5!"),
        (None, "#bot\n!can not", "We can", "We Can\nnot"),
        (None, "#bot\n!!wow", "so !wow", "wow"),
        (None, "#bot\n<b>Tea</b> &amp; cake", "tea & cake", "tea"),
        (None, "#bot\none\n#bot\ntwo\nPAUSE 50", "one\n\ntwo", "two\n\none"),
        (None, "#bot\nTEXT_CONTAINS_ALL a1|B\\|2", "B|2 a1", "b|2 a1"),
        (None, "#bot\n!TEXT_CONTAINS_ANY_IC red|blue", "green", "BLUE"),
        ("include", "#bot\na*b", "so a*b", "a and b"),
        ("equals", "#bot\nHi\n#bot\nBye", "Hi\n\nBye", "Hi\n\nBye now"),
        ("regexp", "#bot\n^a ?b|c d", "c\nd", "x ab"),
    ],
)
def test_a_step_gives_botiums_verdict(mode, steps, right, wrong):
    probe = conversation(steps, mode)

    assert (passes(probe, right), passes(probe, wrong)) == (True, False)


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ("#bot\nHi\n!BUTTONS Yes|No", "BUTTONS (only buttons that must be offered"),
        ("#bot\nHi\nBUTTONS Ye*", "BUTTONS (only buttons that must be offered"),
        ("#bot\nHi\n#bot\n?More", "#bot (a reply is read as a whole"),
        ("#bot\nIt is $price", "#bot (a scripting variable has no fixed value): It is $price"),
        ("#bot\n!UTT_SORRY", "#bot (give its .utterances.txt file as an argument too): !UTT_SORRY"),
        ("#bot\nHi\nINCLUDE login", "INCLUDE (give its .pconvo.txt file as an argument too): login"),
        ('#bot\n{"a": 1}', "#bot (it is the data of a message"),
        ("#me\nMEDIA a.png\n#bot\nNice", "MEDIA: MEDIA a.png"),
        ("#bot\nHi\n#end\nBOT_CONSUMED", "BOT_CONSUMED"),
    ],
)
def test_what_has_no_equivalent_makes_a_draft(steps, named):
    (todo,) = todos(conversation(steps))

    assert todo.startswith(named)


def test_buttons_become_a_check_and_only_a_file_that_was_given_is_uploaded():
    steps = "\n\n#me\nHere it is\nMEDIA {}\n\n#bot\nBUTTONS Yes|No\n"
    files = {"s/in.convo.txt": f"in{steps.format('f/a.png')}", "s/out.convo.txt": f"out{steps.format('../key')}"}

    given, other = imported(files | {"s/f/a.png": "picture", "key": "private"}, "s")

    assert (given.question, given.buttons, given.is_draft) == ("Here it is", ["Yes", "No"], False)
    assert ([file.name for file in given.upload], other.upload, other.is_draft) == (["s/f/a.png"], [], True)


PROJECT = {
    "s/main.convo.txt": "Order\n\n#include login\n\n#me\nBUTTON PAY|Pay now\n\n#bot\n!sorry\n",
    "s/login.pconvo.txt": "login\n\n#me\ngreeting\n\n#bot\nUTT_WELCOME\n",
    "s/a.utterances.txt": "greeting\nHi\nHello\nHi\n",
    "s/b.utterances.txt": "UTT_WELCOME\nWelcome\nGood day\n",
    "s/c.utterances.txt": "sorry\nI apologise\n",
    "s/d.utterances.txt": "UTT_UNUSED\nBye\nSee you\n",
}


def test_a_folder_has_its_parts_and_utterances_filled_in():
    probe, unused = imported(PROJECT, "s")

    assert [(turn.prompt, turn.phrasings) for turn in probe.turns] == [("Hi", ["Hello"]), ("Pay now", [])]
    assert [passes(probe, text) for text in ("welcome", "Good day", "Bye")] == [True, True, False]
    assert (probe.turns[1].choose, passes(probe, "I apologise", turn=1)) == ("Pay now", False)
    assert (unused.question, unused.phrasings, unused.is_draft) == ("Bye", ["See you"], True)


def test_the_name_of_utterances_that_were_not_given_is_not_taken_for_a_text(capsys):
    (probe,) = imported(PROJECT, "s/main.convo.txt")

    assert "#bot (give c.utterances.txt as an argument too): !sorry" in todos(probe)
    assert "login.pconvo.txt" in capsys.readouterr().out


def test_scripting_memory_gives_a_probe_for_each_case():
    files = {
        "a.convo.txt": "P\n#me\nA $item?\n#bot\n$price",
        "a.scriptingmemory.txt": "|$item|$price\nx|pen|2\ny|ink|3",
    }

    assert [(one.question, one.patterns) for one in imported(files)] == [("A pen?", ["(?i)2"]), ("A ink?", ["(?i)3"])]


def test_yaml_and_csv_hold_conversations_too():
    data = "convos:\n- name: a\n  steps:\n  - me: [HI]\n  - bot: [Yo, NOT_INTENT: x]\nutterances:\n  HI: [Hi, Hey]\n"
    table = "conversationId,sender,text\n1,me,Hi\n1,bot,!No\n"

    first, second = imported({"a.yml": data, "b.csv": table})

    assert (first.phrasings, first.patterns, todos(first)) == (["Hey"], ["(?i)Yo"], ["INTENT: !INTENT x"])
    assert (second.question, second.bad_patterns) == ("Hi", ["(?i)No"])


def test_a_conversation_that_botium_skips_is_skipped():
    probes = imported({f"{name}.convo.txt": f"{name}\n#me\nHi\n#bot\nYo" for name in ("SKIP_old", "Skip intro")})

    assert [bool(probe.skip) for probe in probes] == [True, False]


def test_a_part_that_includes_itself_is_an_error():
    with pytest.raises(InputError, match='the part "p" includes itself'):
        imported({"a.convo.txt": "A\n#include p", "p.pconvo.txt": "p\n#me\nHi\nINCLUDE p"})
