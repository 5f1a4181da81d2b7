"""Fit the weights that tell what a bot asks for, or measure them: python benchmarks/fit_asks.py [--measure FILE]

It fits on cases/asks/fitted.jsonl, which a language model wrote and labelled, and writes the weights into the package.
cases/asks/held-out.jsonl is only for measuring. A line is a visit: what the visitor `knows`, and the bot's `replies`.
A reply lists the details that were `given`, and its sentences under `s`, each with its kind and the details that it
asks for; "?" marks one that is not known. A `form` lists labels in the same way.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from labelled import OWN_CASES
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from chatproof.model.reply import FormField, Reply
from chatproof.model.settings import Models
from chatproof.validators.asks import signals
from chatproof.validators.asks.phrases import Line, fold_lines, lines_of, spoken, stems_of
from chatproof.validators.asks.reading import is_in_english, read_request
from chatproof.validators.asks.scoring import WEIGHTS, Scorer, fitted_scorer
from chatproof.validators.asks.signals import KINDS, Detail
from chatproof.validators.asks.topics import parts_of
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import ModelRequest, Steps

KIND_OF = dict(zip(["ask", "confirm", "proceed", "offer", "-"], KINDS, strict=True))
FOLDS, TOPIC_AXES, COMMON_NAMES, HIDDEN, NETWORKS = 5, 64, 400, 16, 5
EPOCHS, BATCH = 8, 96
PLAIN_VISITS = 700
# In the order of the columns of names.txt.
PLAIN_REQUESTS = {
    "en": ["What is your {}?", "What's the {}?", "Please enter your {}.", "Could I have your {}?", "{}, please."],
    "de": ["Wie lautet Ihre {}?", "Bitte {} angeben."],
    "es": ["¿Cuál es su {}?", "Indique su {}, por favor."],
    "fr": ["Quel est votre {} ?", "Merci d'indiquer votre {}."],
    "it": ["Qual è il suo {}?"],
    "pt": ["Qual é o seu {}?"],
    "nl": ["Wat is uw {}?"],
}
MODEL = LocalModels(Models(), Path.cwd())


@dataclass(frozen=True)
class Labelled:
    """A line of a reply, or the label of a field, with the names of what it asks for."""

    line: Line
    kind: str | None
    names: list[str]


@dataclass(frozen=True)
class Case:
    visit: int
    language: str
    reply: Reply
    details: list[Detail]
    lines: list[Labelled]

    @property
    def known(self) -> set[str]:
        return {name for one in self.lines for name in one.names if not name.startswith("?")}

    @property
    def wants(self) -> str:
        kinds = {one.kind for one in self.lines}
        if self.known or kinds & {"asks", None}:
            return "details" if self.known else "unknown"
        return "confirmation" if "confirms" in kinds else "permission" if "proceeds" in kinds else "nothing"


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--measure"]:
        return report([(case, fitted_scorer()) for case in read_cases(Path(arguments[1]))])
    chance, written = random.Random(0), list(read_cases(OWN_CASES / "asks/fitted.jsonl"))
    cases = [*written, *plain_cases(written[-1].visit + 1, chance)]
    vectors, english = MODEL.run(embedded(cases))
    # The network learns from signals of lines that the first weights have not seen, as it will meet only such.
    firsts = [fit_first([one for one in cases if one.visit % FOLDS != fold], vectors) for fold in range(FOLDS)]
    scorers = list(map(Scorer, firsts))
    varied = [*cases, *(varied_from(case, chance) for case in written if case.wants in ("details", "unknown"))]
    tables = [table_of(case, scorers[case.visit % FOLDS], vectors, english) for case in varied]
    for fold in range(FOLDS):
        rest = [table for case, table in zip(varied, tables, strict=True) if case.visit % FOLDS != fold]
        scorers[fold] = Scorer(firsts[fold] | fit_network(rest))
    print("In cross-validation by visit:")
    report([(case, scorers[case.visit % FOLDS]) for case in written])
    np.savez_compressed(str(WEIGHTS), **fit_first(cases, vectors), **fit_network(tables))
    return None


def plain_cases(first_visit: int, chance: random.Random) -> Iterator[Case]:
    """Yields requests for the details of names.txt, known or not, given or not, by their name or by another."""
    lines = (OWN_CASES / "asks/names.txt").read_text(encoding="utf-8").splitlines()
    table = [
        {language: part.strip().split(", ") for language, part in zip(PLAIN_REQUESTS, line.split("|"), strict=True)}
        for line in lines
        if not line.startswith("#")
    ]
    commonness = [1 / (10 + at) for at in range(len(table))]
    for visit in range(first_visit, first_visit + PLAIN_VISITS):
        language = chance.choice(["en"] * 8 + [*PLAIN_REQUESTS])
        rows = [table[at] for at in dict.fromkeys(chance.choices(range(len(table)), commonness, k=6))]
        names = [chance.choice(row[chance.choice(["en", language])]) for row in rows]
        values = ["kim@example.com" if "email" in row["en"] else f"A{chance.randrange(100)}" for row in rows]
        known = range(chance.randint(1, max(len(rows) - 2, 1)))
        for at, row in enumerate(rows):
            given = chance.sample(known, chance.randint(0, len(known)))
            details = [Detail(names[one], values[one], (), one in given, one in given[-1:]) for one in known]
            word, is_a_field = chance.choice(row[language]), chance.random() < 0.2
            text = spoken(word) if is_a_field else chance.choice(PLAIN_REQUESTS[language]).format(word)
            line = Labelled(Line(text), None if is_a_field else "asks", ["?" * (at not in known) + names[at]])
            yield Case(visit, language, Reply(question="", text=text), details, [line])


def varied_from(case: Case, chance: random.Random) -> Case:
    """Returns the case with some of its details, of which more may have been given.

    Else a request would be taken to be about the only detail that is left, and never about one that was given.
    """
    some = chance.sample(case.details, chance.randint(1, max(len(case.details) - 1, 1)))
    return replace(case, details=[replace(one, is_given=one.is_given or chance.random() < 0.5) for one in some])


def embedded(cases: Sequence[Case]) -> Steps[tuple[Any, Any]]:
    """Returns the multilingual vectors, and the English ones."""
    texts = [spoken(name.lstrip("?")) for case in cases for one in case.lines for name in one.names]
    texts += [text for case in cases for one in case.lines for text in signals.all_texts(one.line, case.details)]
    in_english = (case for case in cases if is_in_english(case.reply))
    own = [text for case in in_english for one in case.lines for text in signals.own_texts(one.line, case.details)]
    return (yield ModelRequest(texts=texts, is_multilingual=True)).vectors, (yield ModelRequest(texts=own)).vectors


def fit_first(cases: Sequence[Case], vectors: Any) -> dict[str, Any]:
    """Returns the weights for a line's kind and for its topic, and the names that are common."""
    lines = [one for case in cases for one in case.lines]
    said = [one for one in lines if one.kind]
    kind_rows = rows_of([signals.words_for_the_kind(one.line) for one in said])
    table = csr_matrix(np.stack([signals.kind_signals(one.line, vectors, kind_rows) for one in said]))
    kinds = LogisticRegression(C=15, max_iter=300, tol=1e-3).fit(table, [KINDS.index(one.kind) for one in said])

    names = Counter(spoken(name.lstrip("?")) for one in lines for name in one.names)
    common = [name for name, _ in names.most_common(COMMON_NAMES)]
    word_counts = Counter(stem for name in names for stem in stems_of(name))
    return {
        "kind_words": as_bytes(kind_rows),
        "kinds": kinds.coef_.T.astype(np.float16),
        "kinds_base": kinds.intercept_,
        **fit_topics(cases, vectors),
        "common_names": as_bytes(common),
        "common_vectors": np.stack([vectors[name] for name in common]).astype(np.float16),
        "name_words": as_bytes(word_counts),
        "name_word_counts": np.array(list(word_counts.values())),
    }


def fit_topics(cases: Sequence[Case], vectors: Any) -> dict[str, Any]:
    """Moves each request towards the names that it asks for, and away from the other names of its visit."""
    asking = [
        (case.visit, one.line.text, {spoken(name.lstrip("?")) for name in one.names})
        for case in cases
        for one in case.lines
        if one.names
    ]
    of_visit = {case.visit: {spoken(detail.name) for detail in case.details} for case in cases}
    for visit, _, names in asking:
        of_visit[visit] |= names
    every_name = sorted(set().union(*of_visit.values()))
    parts = {text: parts_of(text) for text in [*every_name, *(text for _, text, _ in asking)]}
    rows = rows_of(list(parts.values()))
    bags = {text: sorted(rows[part] for part in found if part in rows) for text, found in parts.items()}
    mean = torch.tensor(np.mean([vectors[text] for text in parts], axis=0))
    of_names = torch.tensor(np.stack([vectors[name] for name in every_name]))
    axes = torch.linalg.svd(of_names - of_names.mean(0), full_matrices=False)[2][:TOPIC_AXES]
    of_vector, of_parts = torch.nn.Parameter(axes.T.clone()), torch.nn.Parameter(torch.zeros(len(rows), TOPIC_AXES))

    def topics(texts: Sequence[str]) -> Any:
        sizes, flat = torch.tensor([len(bags[text]) for text in texts]), [row for text in texts for row in bags[text]]
        summed = torch.nn.functional.embedding_bag(torch.tensor(flat), of_parts, sizes.cumsum(0) - sizes, mode="sum")
        by_parts = torch.nn.functional.dropout(summed / sizes.clamp(min=1).sqrt()[:, None], 0.2)
        by_vector = (torch.tensor(np.stack([vectors[text] for text in texts])) - mean) @ of_vector
        return torch.nn.functional.normalize(by_vector + by_parts)

    torch.manual_seed(0)
    groups: list[dict[str, Any]] = [{"params": [of_vector]}, {"params": [of_parts], "lr": 0.004}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05)
    for _ in range(EPOCHS):
        for places in torch.split(torch.randperm(len(asking)), BATCH):
            batch = [asking[at] for at in places.tolist()]
            offered = sorted({name for visit, _, _ in batch for name in of_visit[visit]})
            is_wanted = torch.tensor([[name in wanted for name in offered] for _, _, wanted in batch])
            is_its_own = torch.tensor([[name in of_visit[visit] for name in offered] for visit, _, _ in batch])
            # Another visit's name counts less, as it may mean the same.
            scores = 12 * topics([text for _, text, _ in batch]) @ topics(offered).T - 2.5 * ~is_its_own
            optimiser.zero_grad()
            (-(scores.log_softmax(1) * is_wanted).sum(1) / is_wanted.sum(1)).mean().backward()
            optimiser.step()
    return {
        "topic_parts": as_bytes(rows),
        "topic_of_parts": of_parts.detach().numpy().astype(np.float16),
        "topic_of_vector": of_vector.detach().numpy().astype(np.float16),
        "topic_mean": mean.numpy(),
    }


def table_of(case: Case, scorer: Scorer, vectors: Any, english: Any) -> tuple[Any, list[bool]]:
    """Returns the signals of each pair of a line and a detail, and whether that line asks for that detail."""
    english = english if is_in_english(case.reply) else None
    rows = [
        scorer.signals(one.line, case.details, case.reply.buttons, vectors, english, is_a_field=not one.kind)
        for one in case.lines
    ]
    return np.concatenate(rows), [detail.name in one.names for one in case.lines for detail in case.details]


def fit_network(tables: Sequence[tuple[Any, list[bool]]]) -> dict[str, Any]:
    """Fits several small networks, and returns one that gives the mean of their scores."""
    rows, labels = np.concatenate([rows for rows, _ in tables]), [label for _, some in tables for label in some]
    scaler = StandardScaler().fit(rows)
    networks = [
        MLPClassifier([HIDDEN], alpha=0.2, tol=1e-3, learning_rate_init=0.003, random_state=seed).fit(
            scaler.transform(rows), labels
        )
        for seed in range(NETWORKS)
    ]
    hidden = np.hstack([one.coefs_[0] for one in networks]) / scaler.scale_[:, None]
    return {
        "hidden": hidden,
        "hidden_base": np.hstack([one.intercepts_[0] for one in networks]) - scaler.mean_ @ hidden,
        "output": np.vstack([one.coefs_[1] for one in networks]).ravel() / NETWORKS,
        "output_base": np.mean([one.intercepts_[1] for one in networks], axis=0),
    }


def report(scored: Sequence[tuple[Case, Scorer]]) -> None:
    """Prints what was read in each kind of reply, for English and for the other languages."""
    counts: dict[tuple[str, str], Counter[str]] = {}
    for case, scorer in scored:
        request = MODEL.run(read_request(case.reply, case.details, scorer))
        read, names = str(request.wants), {detail.name for detail in request.details}
        if read == case.wants == "details":
            read = "exactly those" if names == case.known else "some of them" if names < case.known else "a wrong one"
        elif read == "unknown" and (request.perhaps or not request.is_sure):
            read = "cannot tell"
        read += " by a guess" * request.is_a_guess
        group = "English" if case.language == "en" else "other"
        counts.setdefault((group, f"{case.wants}{' in a form' * bool(case.reply.form)}"), Counter())[read] += 1
    for (group, wants), found in sorted(counts.items()):
        print(
            f"{group}, {found.total()} ask for {wants}: {', '.join(f'{n} {read}' for read, n in found.most_common())}"
        )


def read_cases(path: Path) -> Iterator[Case]:
    for number, visit in enumerate(map(json.loads, filter(None, path.read_text(encoding="utf-8").split("\n")))):
        for reply in visit["replies"]:
            given, sentences = reply.get("given", []), reply.get("s", [])
            details = [
                Detail(name, value, (), name in given, name in given[-1:]) for name, value in visit["knows"].items()
            ]
            text = "".join(one[0] + (" " if one[0].endswith((".", "!", "?")) else "\n") for one in sentences).strip()
            lines = [Labelled(Line(spoken(label)), None, [name]) for label, name in reply.get("form", [])]
            for line in lines_of(text):
                _, kind, *names = next((one for one in sentences if line.text in fold_lines(one[0])), sentences[-1])
                lines.append(Labelled(line, KIND_OF[kind], names))
            form = [FormField(label=label) for label, _ in reply.get("form", [])]
            shown = Reply(question=visit["question"], text=text, buttons=reply.get("buttons", []), form=form)
            yield Case(number, visit["language"], shown, details, lines)


def rows_of(word_sets: Sequence[set[str]]) -> dict[str, int]:
    counts = Counter(word for words in word_sets for word in words)
    return {word: row for row, word in enumerate(sorted(word for word, count in counts.items() if count > 1))}


def as_bytes(words: Any) -> Any:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


if __name__ == "__main__":
    main(sys.argv[1:])
