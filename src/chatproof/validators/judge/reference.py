"""What a judge is given to compare a reply with."""

from chatproof.probe import Expectation
from chatproof.text.sentences import split_sentences
from chatproof.validators.meaning.checks import source_text
from chatproof.validators.meaning.document import read_document

# A longer source would not fit into a small judge.
LONGEST_SOURCE = 12_000


def labelled_reference(expectation: Expectation, question: str, reply: str) -> str | None:
    parts = {
        "Expected answer": expectation.expected_answer,
        "Source": excerpt(source_text(expectation), question, reply),
    }
    return "\n\n".join(f"{label}:\n{text}" for label, text in parts.items() if text) or None


def excerpt(source: str, question: str, reply: str) -> str:
    """The passages that bear on the reply and the question, and as much of the start as there is room for."""
    if len(source) <= LONGEST_SOURCE:
        return source
    document = read_document(source)
    passages = [passage.whole[: LONGEST_SOURCE // 2] for passage in document.passages]
    rankings = map(document.nearest, [question, *(sentence.text for sentence in split_sentences(reply))])
    ranked = sorted((rank, index) for ranking in rankings for rank, index in enumerate(ranking))
    chosen, room = [], LONGEST_SOURCE
    for index in dict.fromkeys([*(index for _, index in ranked), *range(len(passages))]):
        if len(passages[index]) < room:
            chosen.append(index)
            room -= len(passages[index]) + 1
    return "\n".join(passages[index] for index in sorted(chosen)) or source.strip()[:LONGEST_SOURCE]
