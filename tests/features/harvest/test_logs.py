"""Reading logs, which needs no model."""

import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.features.harvest.logs.conversations import open_logs
from chatproof.features.harvest.logs.records import MAX_LINE
from tests.features.harvest.support import as_lines, messages

PRICE, OPEN, MORE = ("Price?", "It is €5, café.", "up"), ("Open?", "At 9.", "down"), ("And tea?", "€2.", None)
WANTED = [[PRICE, MORE], [OPEN]]
FIRST, SECOND = {"messages": messages(PRICE, MORE[:2])}, {"messages": messages(OPEN)}
TABLE = (
    'Session ID,User Message,Bot Response,Thumbs\na,Price?,"It is €5, café.",👍\nb,Open?,At 9.,👎\na,And tea?,€2.,\n'
)
IN_WORDS = TABLE.replace("👍", "up").replace("👎", "down")


def read(content, name="log", columns=()):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_logs([Path(name)], columns) as logs:
        exchanges = [[(one.question, one.reply, one.rating) for one in logs[number]] for number in range(len(logs))]
    return exchanges, [warning.removeprefix("skipped ") for warning in logs.warnings()]


def in_a_cell(value):
    return '"{}"'.format(json.dumps(value).replace('"', '""'))


SHAPES = {
    "messages": as_lines(FIRST, SECOND),
    "typed": "```\n" + as_lines(FIRST, SECOND).replace("}]", "},]") + "```\n",
    "array": json.dumps([FIRST, SECOND]),
    "wrapped array": json.dumps({"count": 2, "conversations": [FIRST, SECOND]}, indent=2),
    "bare messages": as_lines(FIRST["messages"], SECOND["messages"]),
    "compressed": gzip.compress(as_lines(FIRST, SECOND).encode()),
    "tools and parts": as_lines(
        {
            "messages": [
                {"role": "developer", "content": "Be brief."},
                {
                    "role": "user",
                    "content": [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "Price?"}],
                },
                {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
                {"role": "tool", "content": "5"},
                {"role": "assistant", "content": PRICE[1], "metadata": {"feedback": {"rating": "thumbs_up"}}},
                *messages(MORE[:2]),
            ]
        },
        {"messages": messages(OPEN[:2]), "feedback": False},
    ),
    "requests": as_lines(
        *(
            {
                "chat_id": chat,
                "request": {"messages": messages(*history)[:-1], "user": "u1"},
                "response": {"choices": [{"message": {"role": "assistant", "content": history[-1][1]}}]},
                "rating": rating,
            }
            for chat, history, rating in [(1, [PRICE[:2]], 1), (2, [OPEN], -1), (1, [PRICE[:2], MORE], None)]
        )
    ),
    "exchanges": TABLE,
    "utf-16": TABLE.encode("utf-16"),
    "windows": ("Export\n\n" + IN_WORDS.replace(",", ";").replace("5;", "5,") + ";;;\n")
    .replace("\n", "\r\n")
    .encode("cp1252"),
    "cells": f"id,messages\n1,{in_a_cell(FIRST['messages'])}\n2,{in_a_cell(SECOND['messages'])}\n".encode("utf-8-sig"),
    "a row for each message, newest first": (
        "thread\ttime\trole\ttext\tliked\na\t6\tbot\t€2.\t\na\t5\tuser\tAnd tea?\t\nb\t4\tBot\tAt 9.\tFALSE\n"
        "a\t3\tbot\tIt is €5, café.\tTRUE\nb\t2\tuser\tOpen?\t\na\t1\tUser\tPrice?\t\n"
    ),
    "directions": "Conversation,Direction,Body,Reaction\n"
    'a,inbound,Price?,\na,outbound,"It is €5, café.",1\nb,userMessage,Open?,\nb,apiMessage,At 9.,0\n'
    "a,User,And tea?,\na,GPT-4o,€2.,\n",
    "inputs and outputs": as_lines(
        *(
            {"session_id": chat, "inputs": {"question": question}, "outputs": {"answer": reply}, "feedback": rating}
            for chat, (question, reply, rating) in [("a", PRICE), ("b", OPEN), ("a", MORE)]
        )
    ),
    "feedback on a line of its own": as_lines(
        {"conversationId": "a", "question": "Price?", "answer": PRICE[1]},
        {"conversationId": "b", "question": "Open?", "answer": "At 9.", "thumbs_up": False, "thumbs_down": True},
        {"conversationId": "a", "feedback": "Positive"},
        {"conversationId": "a", "question": "And tea?", "answer": "€2.", "thumbs_up": False, "thumbs_down": False},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_conversations(shape):
    assert read(SHAPES[shape]) == (WANTED, [])


def test_other_names_are_given_as_columns():
    table = TABLE.replace("Session ID,User Message,Bot Response,Thumbs", "Sitzung,Frage,Antwort,Daumen")
    columns = ["conversation=sitzung", "question=Frage", "answer=Antwort", "feedback=Daumen"]

    assert read(table, columns=columns) == (WANTED, [])
    with pytest.raises(InputError, match=r"log:1: no .* among Sitzung, Frage, Antwort, Daumen; .* --column question="):
        read(table)
    with pytest.raises(InputError, match="--column feedback=Daume: no log has such a column"):
        read(table, columns=[*columns[:3], "feedback=Daume"])


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ([[("A", "a")], [("A", "a", "down")], [("A", "a", "up")], [("A", "a", "up"), ("B", "b")]], "A a up, B b None"),
        ([[("A", "a", "up")], [("A", "a"), ("B", "b")], [("B", "b"), ("C", "c")]], "A a up, B b None, C c None"),
        ([[("A", "a", "up")], [("A", "a")]], "A a None"),
        ([[("A", "a", "down")], [("A", "better", "up")]], "A better up"),
        ([[("A", "a", "up")], [("A", "worse")]], "A a up"),
        ([[("A", "a")], [("A", "a"), ("A", "again")]], "A a None, A again None"),
    ],
    ids=["rated anew", "history cut", "rating taken back", "regenerated", "regenerated, unrated", "asked twice"],
)
def test_an_exchange_of_a_growing_conversation_counts_once(lines, wanted):
    (exchanges,), _ = read(as_lines(*({"conversation_id": "c", "messages": messages(*line)} for line in lines)))

    assert ", ".join(" ".join(map(str, exchange)) for exchange in exchanges) == wanted


def test_a_like_of_a_regenerated_reply_does_not_reach_the_disliked_one():
    first, second = messages(("A", "wrong", "down")), messages(("A", "right", "up"))

    assert read(as_lines({"messages": [*first, second[1]]}))[0] == [[("A", "wrong", "down"), ("A", "right", "up")]]


def test_replies_under_an_unknown_name_get_a_warning():
    _, (warning,) = read("question,Antwort,vote\nA,a,up\n")

    assert warning.endswith("add --column answer=NAME")


def test_messages_without_a_conversation_id_get_a_warning():
    found, (warning,) = read("visit,role,content,vote\n1,user,A,\n1,bot,a,up\n")

    assert found == [[("A", "a", "up")]]
    assert warning.endswith("add --column conversation=NAME")


def test_the_latest_rating_is_told_by_time():
    table = "chat,time,question,answer,vote\nc,2026-01-02T10:00Z,A,a,down\nc,2026-01-02T11:00+02:00,A,a,up\n"

    assert read(table)[0] == [[("A", "a", "down")]]


@pytest.mark.parametrize(
    ("marks", "ratings", "warning"),
    [
        ([1, 0, "1.0"], ["up", "down", "up"], None),
        (["+1", -1, "👍🏽", "Not helpful", {"score": 1}], ["up", "down", "up", "down", "up"], None),
        ([1, 0, -1], ["up", None, "down"], "log:2: a rating of 0, beside -1, is taken as no rating"),
        ([1, 5, "up"], [None, None, "up"], "log:2: a rating of 5 is on a scale that is not known"),
        (["up", "meh"], ["up", None], 'log:2: "meh" is no thumb'),
        ([None], [None], "no thumbs were found"),
    ],
)
def test_a_rating_is_not_guessed(marks, ratings, warning):
    found, warnings = read(as_lines(*({"question": "Q", "answer": "A", "feedback": mark} for mark in marks)))

    assert [rating for ((_, _, rating),) in found] == ratings
    assert [text[: len(warning)] for text in warnings] == [warning] * bool(warning)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"messages": [{"role', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"7", "not an object"),
        (b'{"level": "info"}', 'no "messages" or "question" among level'),
        (b'{"messages": [{"role": "Ann", "content": "Hi"}]}', "the role is not known"),
    ],
    ids=["cut", "deep", "number", "other record", "role"],
)
def test_a_damaged_line_is_reported_and_the_rest_is_read(line, cause):
    found, (problem,) = read(as_lines(FIRST).encode() + line + b"\n" + as_lines(SECOND).encode())

    assert found == WANTED
    assert problem.startswith(f"log:2: {cause}")


@pytest.mark.parametrize(
    ("row", "cause"),
    [('c,"Open,x,up', "a cell's quote is not closed"), ("c,One, two,x,up", "5 cells under 4"), ("c,Cut", "2 cells")],
)
def test_a_damaged_row_takes_no_other_with_it(row, cause):
    header, rows = TABLE.split("\n", 1)

    found, (problem,) = read(f"{header}\n{row}\n{rows}")

    assert found == WANTED
    assert problem.startswith(f"log:2: {cause}")


def exchanges(*questions):
    return "".join(f'{{"question": "{one}", "answer": "Yes.", "liked": 1}}\n' for one in questions)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("encoding", "last"),
    [("utf-8", "Café?"), ("utf-16", "上海?"), ("cp1252", "It’s €5?"), ("cp1250", "Kolik stojí doručení?")],
)
def test_an_encoding_may_show_only_in_the_last_line_of_a_long_log(pack, encoding, last):
    found, problems = read(pack(exchanges(*["Are you open? " * 50] * 400, last).encode(encoding)))

    assert (found[-1][0][0], problems) == (last, [])


def test_lines_that_break_off_inside_a_character_are_reported_and_the_rest_is_read():
    log = exchanges(*["Сколько стоит доставка?"] * 500).encode()

    found, problems = read(log[15:] + log[:15] + b"\n" + log)

    assert [one[0][0] for one in found] == ["Сколько стоит доставка?"] * 999
    assert [problem.split(";")[0] for problem in problems] == [f"log:{n}: not readable as text" for n in (1, 501)]


def test_a_compressed_log_that_breaks_off_is_reported():
    found, (problem,) = read(gzip.compress(as_lines(FIRST, SECOND).encode())[:-6], "log.gz")

    assert found == WANTED
    assert "breaks off" in problem


def test_an_overlong_line_is_refused_without_being_held():
    with Path("log").open("w") as file:
        file.writelines([as_lines(FIRST), *["x" * MAX_LINE] * 10, "\n", as_lines(SECOND)])
    tracemalloc.start()
    try:
        with open_logs([Path("log")], []) as logs:
            peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        Path("log").unlink()

    assert len(logs) == 2
    assert next(logs.warnings()).startswith("skipped log:2: longer than the limit of 8 MB")
    assert peak < 6 * MAX_LINE


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no conversation is logged here"), ('{"a": 1}\n', "no line of it is a conversation"), ("PK\3\4", "workbook")],
)
def test_what_is_no_log_is_an_error(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
