import pytest

from chatproof.wire.reasoning import without_reasoning


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>\nUse `grep`.\n</think>\n\nYes.", "Yes."),
        ("Well. <Thinking>Hm.</Thinking>Yes.<reasoning>So.</reasoning>", "Well. Yes."),
        ("The template has opened it.\n</think>\nYes.", "Yes."),
        ("<think>It was cut off in its", ""),
        ("[THINK]Hm.[/THINK]Yes.", "Yes."),
        ('<details type="reasoning" done="true"><summary>Thought</summary>Hm.</details>Yes.', "Yes."),
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.", "Yes."),
    ],
)
def test_takes_the_reasoning_away(text, answer):
    assert without_reasoning(text) == answer


@pytest.mark.parametrize(
    "text",
    [
        " I think so. ",
        "It writes `<think>` first and `</think>` last.",
        "Like this:\n```\n<think>Hm.</think>\n```",
        "The model starts with a <think> tag.",
        "<details><summary>Prices</summary>9 euros</details>",
    ],
)
def test_leaves_any_other_text_as_it_is(text):
    assert without_reasoning(text) == text
