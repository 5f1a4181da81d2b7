"""A check that needs a model is a generator. It yields its questions, so that those of many checks go in one batch."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from chatproof.errors import BrokenError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
Matrix: TypeAlias = "NDArray[np.float32]"
Pair = tuple[str, str]


@dataclass(frozen=True)
class ModelRequest:
    """Texts to embed, and pairs of texts for the NLI model."""

    texts: Sequence[str] = ()
    pairs: Sequence[Pair] = ()
    is_multilingual: bool = False


@dataclass(frozen=True)
class Inference:
    """How likely the first text of a pair entails the second, says nothing of it, or contradicts it."""

    entails: float
    neutral: float
    contradicts: float


@dataclass(frozen=True)
class ModelAnswer:
    """What the models made of a request."""

    vectors: Mapping[str, Matrix]
    inferences: Mapping[Pair, Inference]
    is_multilingual: bool = False


Steps = Generator[ModelRequest, ModelAnswer, T]
_Resume = Callable[[Steps[Any]], ModelRequest]


def cosines(rows: Sequence[str], columns: Sequence[str]) -> Steps[Matrix]:
    """Returns the similarity of each text in `rows` to each in `columns`."""
    import numpy as np

    answer = yield ModelRequest(texts=[*rows, *columns])
    left, right = (np.stack([answer.vectors[text] for text in texts]) for texts in (rows, columns))
    # Not a matrix product, whose threads would go on spinning while the models need the cores.
    matrix: Matrix = np.einsum("ik,jk->ij", left, right)
    return matrix


def infer(pairs: Sequence[Pair]) -> Steps[list[Inference]]:
    """Returns what the NLI model makes of each pair."""
    if not pairs:
        return []
    answer = yield ModelRequest(pairs=pairs)
    return [answer.inferences[pair] for pair in pairs]


def is_multilingual() -> Steps[bool]:
    """Returns whether the task is being answered by the multilingual models."""
    return (yield ModelRequest()).is_multilingual


def run_steps(task: Steps[T], answer: Callable[[ModelRequest], ModelAnswer]) -> T:
    """Answers the task's requests until it ends. A BrokenError from `answer` is raised inside the task."""
    try:
        request = next(task)
        while True:
            try:
                answered = answer(request)
            except BrokenError as error:
                request = task.throw(error)
            else:
                request = task.send(answered)
    except StopIteration as end:
        result: T = end.value
        return result


def with_multilingual_models(task: Steps[T]) -> Steps[T]:
    """Runs the task with all its requests sent to the multilingual models."""
    return (yield from side_by_side([task], all_multilingual=True))[0]


def side_by_side(tasks: Sequence[Steps[T]], *, all_multilingual: bool = False) -> Steps[list[T]]:
    """Runs the tasks together, with one batch for each step. A model's error is raised in the task that caused it."""
    results: dict[int, T] = {}
    resumes: dict[int, _Resume] = dict.fromkeys(range(len(tasks)), next)
    while resumes:
        requests = {}
        for index, resume in resumes.items():
            try:
                request = resume(tasks[index])
                requests[index] = replace(request, is_multilingual=True) if all_multilingual else request
            except StopIteration as end:
                results[index] = end.value
        resumes = {}
        for is_multilingual in (False, True):
            alike = {index: one for index, one in requests.items() if one.is_multilingual == is_multilingual}
            resumes |= zip(alike, (yield from _ask(list(alike.values()))), strict=True)
    return [results[index] for index in range(len(tasks))]


def _ask(requests: Sequence[ModelRequest]) -> Steps[list[_Resume]]:
    """Sends the requests together, and if that fails, each alone."""
    if not requests:
        return []
    texts, pairs = [text for one in requests for text in one.texts], [pair for one in requests for pair in one.pairs]
    try:
        return [methodcaller("send", (yield ModelRequest(texts, pairs, requests[0].is_multilingual)))] * len(requests)
    except BrokenError as error:
        if len(requests) == 1:
            return [methodcaller("throw", error)]
    resumes = []
    for request in requests:
        resumes += yield from _ask([request])
    return resumes
