"""What `chatproof sabotage` found, as text."""

from collections.abc import Iterator

from chatproof.model.result import Result, Run
from chatproof.model.sabotage import BREAKS, Score, Trial, survivor_name
from chatproof.reports.digest import causes, name_of, names_of
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.terminal import labelled_text
from chatproof.reports.turns import SIGNS, question_of

_LONGEST_TEXT = 1500
_NAMES_SHOWN = 10


def score_of(run: Run) -> Score:
    return Score.of(trial for result in run.probes for trial in result.sabotage)


def score_line(result: Result) -> str:
    score = Score.of(result.sabotage)
    told = str(score) if score.counted else one_line(result.reason, 200)
    return for_terminal(f"{SIGNS.get(result.verdict, '-')} {name_of(result)}: {told}")


def survivors_text(run: Run, width: int | None) -> Iterator[str]:
    """A paragraph for each survivor, after one for the reply that was broken."""
    for result in run.probes:
        survivors = [trial for trial in result.sabotage if trial.fate == "survived"]
        for turn in dict.fromkeys(trial.turn for trial in survivors):
            heading = name_of(result) + (f", turn {turn}" if turn > 1 else "")
            yield "\n".join(filter(None, [for_terminal(heading), labelled_text(exchange(result, turn), width)]))
            for trial in (trial for trial in survivors if trial.turn == turn):
                title = f"  {SIGNS['failed']} {BREAKS[trial.name]} ({survivor_name(result.id, trial)})"
                rows = [("Broken", shown_text(trial)), ("Add", trial.remedy)]
                yield f"{for_terminal(title)}\n{labelled_text(rows, width)}"


def doubts_text(run: Run) -> Iterator[str]:
    """What was not put on trial, or not to the end."""
    for reason, results in causes(run, "broken").items():
        yield for_terminal(f"{reason}\n  in {names_of(results, _NAMES_SHOWN)}")


def exchange(result: Result, turn: int) -> list[tuple[str, str]]:
    """The question and the right reply, each with its label."""
    replies = [one.reply for sample in result.samples[:1] for one in sample.turns[turn - 1 : turn]]
    return [row for reply in replies for row in [("Question", question_of(reply)), ("Reply", _clipped(reply.text))]]


def shown_text(trial: Trial) -> str:
    return _clipped(trial.text) or "(no text)"


def _clipped(text: str) -> str:
    """In the middle, as a break is often at the end."""
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]} [...] {text[-half:]}"
