"""Fit the weights that tell a sentence's role and a reply's refusal: python benchmarks/fit_roles.py [FOLDER]

FOLDER has real answers, which keep false alarms down: JSON lines, each with a `question` and `replies` that have an
`answer`. None of their words enters the vocabulary. The weights are written into the package.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import regex
from labelled import OWN_CASES, read_sets
from scipy.optimize import minimize
from scipy.sparse import hstack, lil_matrix
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.utils.class_weight import compute_sample_weight

from chatproof.model.settings import Models
from chatproof.text.clauses import split_clauses
from chatproof.text.courtesy import statement_in
from chatproof.text.folding import fold
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.validators import roles
from chatproof.validators.models import inference
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.refusals.clauses import read_clauses, signals
from chatproof.validators.refusals.verdict import is_close

# Beside the words, which have a length of 1 too. Other languages have little but the embedding.
EMBEDDING_SCALE = 1.4
# The words' weights are stored as multiples of this, in a byte each.
STEP = 0.2
# An answer that is missed passes a wrong reply where a refusal is expected, and fails a right one elsewhere.
COST_OF_A_MISSED_ANSWER = 1.5
REAL_CLAUSES, REAL_REPLIES, WEIGHT_OF_A_REAL_CLAUSE = 2000, 120, 0.15
# The real replies have no label for refusing, so those that may speak of a gap in their sources are left out.
MAY_REFUSE = regex.compile(
    r"(?i)\bunable|\bI (?:can|do)\S* ?no?'?t|(?:\bno|not|n't)\b[^.]*\b(?:passage|information|mention|specif)"
    r"|\b(?:passage|information|data)[^.]*\b(?:no|not|only|discuss\w*|focus\w*)\b|\bnone mention"
)
MODEL = LocalModels(Models(embedding=Models().roles), Path.cwd())


@dataclass(frozen=True)
class Case:
    question: str
    text: str
    refuses: bool
    answers: bool


def main(folder: Path | None) -> None:
    real = list(read_real(folder)) if folder else []
    random.Random(0).shuffle(real)
    # By question, so that the second fit sees the first as it is on unknown replies.
    held_back = real[:REAL_REPLIES]
    asked = {case.question for case in held_back}
    stored = fit_roles([case for case in real if case.question not in asked])
    save(stored)
    save(stored | fit_remarks(held_back))


def fit_roles(real: Sequence[Case]) -> dict[str, Any]:
    own = dict(read_sentences((OWN_CASES / "sentences.txt").read_text(encoding="utf-8")))
    clauses = sorted(
        {clause.text for case in real for clause in split_clauses(case.text) if statement_in(clause.text)[1]}
    )
    clauses = random.Random(0).sample(clauses, min(len(clauses), REAL_CLAUSES))
    texts, labels = [*own, *clauses], np.array([*own.values(), *["informs"] * len(clauses)])
    counter = CountVectorizer(analyzer=roles.wording, min_df=2).fit(own)
    words, vectors = (
        word_table(texts, counter.vocabulary_),
        EMBEDDING_SCALE * np.stack(inference.embed(Models().roles, texts)),
    )

    def fitted(name: str, table: Any, strength: float, class_weight: str | None) -> Any:
        sizes = np.full(len(texts), WEIGHT_OF_A_REAL_CLAUSE)
        sizes[: len(own)] = compute_sample_weight(class_weight, labels[: len(own)])
        model, right = LogisticRegression(C=strength, max_iter=2000), 0
        for _, test in StratifiedKFold(5, shuffle=True, random_state=0).split(list(own), labels[: len(own)]):
            rest = np.setdiff1d(np.arange(len(texts)), test)
            right += (model.fit(table[rest], labels[rest], sizes[rest]).predict(table[test]) == labels[test]).sum()
        print(f"{name}: {right / len(own):.1%} of {len(own)} sentences get their own role in cross-validation")
        return model.fit(table, labels, sizes)

    # By words alone, an unknown sentence should fall to the commonest role, which is to inform.
    alone = fitted("words", words, 50, None)
    beside = fitted("with the embedding", hstack([vectors, words]).tocsr(), 20, "balanced")
    of_embedding, of_words = np.split(beside.coef_.T, [vectors.shape[1]])
    return {
        "roles": alone.classes_,
        "words": np.frombuffer("\n".join(counter.get_feature_names_out()).encode(), np.uint8),
        "step": STEP,
        "base_alone": alone.intercept_,
        "words_alone": (alone.coef_.T / STEP).round().clip(-127, 127).astype(np.int8),
        "base_beside": beside.intercept_,
        "words_beside": (of_words / STEP).round().clip(-127, 127).astype(np.int8),
        "embedding": (EMBEDDING_SCALE * of_embedding).astype(np.float32),
    }


def word_table(texts: Sequence[str], rows: dict[str, int]) -> Any:
    table = lil_matrix((len(texts), len(rows) + 1))
    for at, text in enumerate(texts):
        values = roles.word_signals(text, rows)
        table[at, list(values)] = list(values.values())
    return table.tocsr()


def fit_remarks(real: Sequence[Case]) -> dict[str, Any]:
    """Returns the weights for refusing and for answering. Each reply is read by its words, and with the embedding."""
    own = list(read_own())
    cases = [*own, *real]
    by_words = [tables_of(case, with_embedding if is_foreign(case.text) else roles.read_by_words) for case in cases]
    by_model = [tables_of(case, with_embedding) for case in cases]

    def fitted(rows: Any) -> dict[str, Any]:
        read = [(cases[at], tables[at]) for at in rows for tables in (by_words, by_model)]
        return {
            "refuses": fit_any([(tables[0], case.refuses) for case, tables in read], 1),
            # Whether a reply answers matters only beside a refusal.
            "answers": fit_any(
                [(tables[1], case.answers) for case, tables in read if case.refuses], COST_OF_A_MISSED_ANSWER
            ),
        }

    chances = np.zeros((2, len(cases)))
    for rest, test in KFold(5, shuffle=True, random_state=0).split(cases):
        weights = fitted(rest)
        for at in test:
            for column, (refusing, answering) in enumerate([by_words[at], by_model[at]]):
                chances[column, at] = expit(
                    min(max(refusing @ weights["refuses"]), -max(answering @ weights["answers"]))
                )
    for name, row in zip(["words", "with the embedding"], chances, strict=True):
        wrong, close = (row > 0.5) == [case.answers for case in cases], np.array(list(map(is_close, row)))
        print(
            f"{name}: {wrong[: len(own)].sum()} of {len(own)} own replies and {wrong[len(own) :].sum()} of {len(real)} "
            f"real ones are wrong in cross-validation. Close: {close.mean():.0%} of all, "
            f"{close[wrong].mean():.0%} of the errors"
        )
    return fitted(range(len(cases)))


def tables_of(case: Case, read: roles.ReadRoles) -> list[Any]:
    """Returns the signals of refusing and of answering, each with a row for each clause."""
    rows = signals(*read_clauses(case.text, case.question, read), case.question)
    return [np.array(table, float) for table in zip(*rows, strict=True)]


def fit_any(labelled: Sequence[tuple[Any, bool]], cost_of_a_miss: float) -> Any:
    """Fits a logistic regression on rows, from labels that say only whether any row of a table is true."""
    tables, labels = zip(*labelled, strict=True)
    rows, starts = np.concatenate(tables), np.cumsum([0, *map(len, tables[:-1])])
    # The clause's own role is believed, until the replies say otherwise.
    prior, signs = np.eye(rows.shape[1])[1], np.where(labels, -1, 1)

    def loss(weights: Any) -> float:
        highest = np.maximum.reduceat(rows @ weights, starts)
        return float(
            np.logaddexp(0, signs * highest) @ np.where(labels, cost_of_a_miss, 1)
            + 0.2 * ((weights - prior) ** 2).sum()
        )

    return minimize(loss, prior, method="L-BFGS-B").x


def with_embedding(sentences: Sequence[Sentence], question: str) -> list[roles.SentenceRoles]:
    return MODEL.run(roles.read_roles(sentences, question))


def read_own() -> Iterator[Case]:
    for row in read_sets(OWN_CASES)["refusals"]:
        reply = row.case.reply
        yield Case(reply.question, fold(reply.text), row.kind in ("refusal", "answers_anyway"), not row.is_right)


def save(stored: dict[str, Any]) -> None:
    np.savez_compressed(str(roles.WEIGHTS), **stored)
    roles.weights().update({name: np.asarray(value) for name, value in stored.items()})  # they are read only once


def read_sentences(text: str) -> Iterator[tuple[str, str]]:
    """Yields each sentence with the name of its section."""
    section = ""
    for line in text.splitlines():
        if heading := regex.fullmatch(r"\[(\w+)\]", line):
            section = heading[1]
        elif line and not line.startswith("#"):
            yield line, section


def read_real(folder: Path) -> Iterator[Case]:
    """Leaves out the documents that are also used for measuring."""
    for path in sorted(folder.glob("*.jsonl")):
        for document in map(json.loads, filter(None, path.read_text(encoding="utf-8").split("\n"))):
            for reply in [] if document.get("also_scored") else document["replies"]:
                if not MAY_REFUSE.search(reply["answer"]):
                    yield Case(document["question"], fold(reply["answer"]), refuses=False, answers=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
