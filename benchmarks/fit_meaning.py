"""Fit and cross-validate the model of meaning: python benchmarks/fit_meaning.py FOLDER

FOLDER has the replies that people labelled; docs/grading.md names them. The project's own cases are added to them.
"""

import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from meaning_examples import CHECKS, WIDTH, Example, excerpts, read_examples, with_points
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from chatproof.validators.meaning.fitted import PARTS, WEIGHTS, Finding, Point

FOLDS, STEPS, UNITS = 4, 200, 16
HEAD_DECAY = 10
DECAY = defaultdict(lambda: 1.5e-3, supported=5e-4)
# The project's own right replies are freer than a real bot's, and its wrong ones more faithful.
SHARES = {("own sources", "source"): 0.7, ("own other-languages", "source"): 0.3}
# Of the verdicts that the model gives, this share is marked as close.
CLOSE_SHARE = 0.36
# A signal in one of these may only raise the risk, or only lower it, so that no chance in the data teaches the reverse.
UNSUPPORTED = """new new_in_plain new_fact new_name new_in_list new_spelling share_new rival flipped always_flipped any_flipped
    any_new_name any_rival contradicts chance_contradicts back_contradicts back_chance_contradicts one_denies doubt
    drops_a_condition unchecked other_answer only_repeats is_quoted not_asserted other_polarity""".split()  # noqa: SIM905
SUPPORTED = """entails chance_entails back_entails back_chance_entails in_evidence in_nearest with_neighbours
    share_in_nearest is_rough worked_out same_answer same_opening answers_the_case share_of_news has_anchors
    is_verbatim no_claim""".split()  # noqa: SIM905
IF_UNSUPPORTED = dict.fromkeys(UNSUPPORTED, 1) | dict.fromkeys(SUPPORTED, -1)
IF_SUPPORTED = {name: -sign for name, sign in IF_UNSUPPORTED.items()}
AGAINST = ("contradicts", "chance_contradicts", "both_contradict", "any_flipped", "any_rival", "corrects", "restates")
SIGNS = {
    "supported": IF_UNSUPPORTED,
    "affirmed": IF_UNSUPPORTED | {"is_alone": 1},
    "stated": IF_UNSUPPORTED,
    "added": IF_UNSUPPORTED | {"has_acted": 1, "for_the_business": 1, "is_business": 1},
    "denied": IF_SUPPORTED | {"is_alone": 1, "unchecked": 1, "share_new": 0, "new": 0, "doubt": 0},
    "claimed": IF_SUPPORTED,
    "contradicted": dict.fromkeys(AGAINST, 1) | {"entails": -1, "chance_entails": -1, "no_claim": -1},
}


@dataclass
class Rows:
    """The rows of all points of one kind. `marks` are -1 where it is not known which point or word is wrong."""

    names: list[str]
    signals: torch.Tensor
    states: torch.Tensor
    example: torch.Tensor
    point: torch.Tensor
    word_marks: torch.Tensor
    point_marks: torch.Tensor


class Network(torch.nn.Module):
    """As chatproof.validators.meaning.fitted runs it, but on signals that are centred and scaled."""

    def __init__(self, kind: str, rows: Rows, *, has_doubts: bool) -> None:
        super().__init__()
        self.names, extra = rows.names, [0.0] * has_doubts
        self.mean = torch.cat([rows.signals.mean(0), torch.tensor(extra)])
        self.spread = torch.cat([rows.signals.std(0) + 0.1, torch.tensor(extra) + 1])
        self.signs = torch.tensor([SIGNS[kind].get(name, 0) for name in [*rows.names, *["doubt"] * has_doubts]])
        self.first = torch.nn.Parameter(0.1 * torch.randn(len(self.signs), UNITS))
        self.bias = torch.nn.Parameter(torch.linspace(-2, 1, UNITS))
        self.second = torch.nn.Parameter(torch.full([UNITS], 0.3))
        self.direct = torch.nn.Parameter(torch.zeros(len(self.signs)))
        self.base = torch.nn.Parameter(torch.tensor(-2.0))

    def forward(self, signals: torch.Tensor) -> torch.Tensor:
        signals = (signals - self.mean) / self.spread
        return torch.tanh(signals @ self.first + self.bias) @ self.second + signals @ self.direct + self.base

    def size(self) -> torch.Tensor:
        return sum(((one**2).sum() for one in (self.first, self.second, self.direct)), torch.tensor(0.0))

    def keep_signs(self) -> None:
        self.first.data *= self.first * self.signs[:, None] >= 0
        self.direct.data *= self.direct * self.signs >= 0
        self.second.data.clamp_(min=0)

    def parts(self) -> dict[str, Any]:
        first, direct = self.first / self.spread[:, None], self.direct / self.spread
        numbers = (first, self.bias - self.mean @ first, self.second, direct, self.base - self.mean @ direct)
        return dict(zip(PARTS, [np.array(self.names), *(one.detach().numpy() for one in numbers)], strict=True))


class Fitting:
    """With `has_doubts`, the inner states of the default NLI model are read too."""

    def __init__(self, examples: list[Example], *, has_doubts: bool) -> None:
        self.has_doubts = has_doubts
        self.examples = [one for one in examples if points_of(one) and (not has_doubts or has_states(one))]
        self.rows = {kind: rows_of(self.examples, kind, has_doubts) for kind in SIGNS}
        states = self.rows["supported"].states
        self.mean, self.spread = states.mean(0), states.std(0) + 0.01
        for rows in self.rows.values():
            rows.states = (rows.states - self.mean) / self.spread
        self.check = torch.tensor([CHECKS.index(one.check) for one in self.examples])
        self.is_wrong = torch.tensor([float(not one.is_right) for one in self.examples])
        # Right and wrong replies weigh the same in each set, and a large set does not drown a small one.
        sizes = Counter((one.set_name, one.check, one.is_right) for one in examples)
        weight = [
            SHARES.get((one.set_name, one.check), 1)
            * (sizes[one.set_name, one.check, True] + sizes[one.set_name, one.check, False]) ** 0.5
            / sizes[one.set_name, one.check, one.is_right]
            for one in self.examples
        ]
        self.weight = 2 * torch.tensor(weight) / sum(weight)

    def fit(self, is_used: torch.Tensor) -> None:
        torch.manual_seed(0)
        self.networks = {kind: Network(kind, rows, has_doubts=self.has_doubts) for kind, rows in self.rows.items()}
        self.head = torch.zeros(len(self.mean), 1, requires_grad=True)
        self.sums = torch.tensor([[1.0, -0.3, 0.0]] * len(CHECKS), requires_grad=True)
        self.shifts = torch.zeros(2, requires_grad=True)
        others = [self.sums, self.shifts, *(one for net in self.networks.values() for one in net.parameters())]
        optimiser = torch.optim.Adam([{"params": others}, {"params": [self.head], "lr": 0.002}], lr=0.04)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
        for _ in range(STEPS):
            optimiser.zero_grad()
            self._loss(is_used).backward()
            optimiser.step()
            schedule.step()
            self.sums.data[:, 0].clamp_(0.5, 2)
            self.sums.data[:, 1].clamp_(max=0)
            for network in self.networks.values():
                network.keep_signs()

    def risks(self) -> dict[str, torch.Tensor]:
        return {
            kind: self.networks[kind](
                torch.hstack([rows.signals, rows.states @ self.head]) if self.has_doubts else rows.signals
            )
            for kind, rows in self.rows.items()
        }

    def odds(self, risks: dict[str, torch.Tensor]) -> torch.Tensor:
        risk, owner = torch.cat(list(risks.values())), torch.cat([self.rows[kind].example for kind in risks])
        scale, for_length, base = self.sums[self.check].T
        total, count = (added(values, owner, len(self.examples)) for values in (risk.exp(), torch.ones_like(risk)))
        return scale * total.log() + for_length * count.log() + base

    def _loss(self, is_used: torch.Tensor) -> torch.Tensor:
        risks = self.risks()
        # A probe may allow additions, and the other kinds must then do without them.
        without_additions = self.odds({kind: risk for kind, risk in risks.items() if kind != "added"})
        loss = sum(
            share * (cross_entropy(odds, self.is_wrong, reduction="none") * self.weight * is_used).sum()
            for share, odds in [(0.7, self.odds(risks)), (0.3, without_additions)]
        )
        rows, risk = self.rows["supported"], risks["supported"]
        total, count = (added(values, rows.point, len(rows.point_marks)) for values in (risk.exp(), risk * 0 + 1))
        of_points = (total.log() - count.log() / 2)[rows.point]
        for odds, marks, share in [
            (risk, rows.word_marks, 1),
            (of_points, rows.point_marks[rows.point], 1 / count[rows.point]),
        ]:
            weight = share * is_used[rows.example] * (marks >= 0)
            shifted = odds + self.shifts[int(odds is risk)]
            loss += (cross_entropy(shifted, marks.clamp(min=0), reduction="none") * weight).sum() / weight.sum()
        return (
            loss
            + HEAD_DECAY * (self.head**2).sum()
            + sum(DECAY[kind] * one.size() for kind, one in self.networks.items())
        )

    def cross_validated(self) -> np.ndarray:
        """The odds of each example, by a fit that has not seen its document or question."""
        folds = torch.tensor([zlib.crc32(one.group.encode()) % FOLDS for one in self.examples])
        odds = torch.zeros(len(self.examples))
        for fold in range(FOLDS):
            self.fit(folds != fold)
            odds[folds == fold] = self.odds(self.risks()).detach()[folds == fold]
        return odds.numpy()


def added(values: torch.Tensor, owners: torch.Tensor, count: int) -> torch.Tensor:
    return torch.full([count], 1e-9).index_add(0, owners, values)


def points_of(example: Example) -> list[Point]:
    return [one for one in example.points if isinstance(one, Point)]


def has_states(example: Example) -> bool:
    return points_of(example)[0].doubts is not None


def is_ruled_out(example: Example) -> bool:
    return any(isinstance(one, Finding) and not one.holds for one in example.points)


def rows_of(examples: list[Example], kind: str, has_doubts: bool) -> Rows:
    points = [(index, point) for index, one in enumerate(examples) for point in points_of(one) if point.kind == kind]
    names = sorted({name for _, point in points for row in point.rows for name in row})
    signals = [[row.get(name, 0) for name in names] for _, point in points for row in point.rows]
    states = np.vstack([point.doubts for _, point in points]) if has_doubts else np.zeros((len(signals), 1))
    owners = [(index, number) for number, (index, point) in enumerate(points) for _ in point.rows]
    marks = [list(marks_of(examples[index], point)) for index, point in points]
    floats = [torch.tensor(np.array(one, dtype="f")) for one in (signals, states)]
    word_marks = torch.tensor([float(mark) for _, *words in marks for mark in words])
    return Rows(names, *floats, *torch.tensor(owners).T, word_marks, torch.tensor([float(one[0]) for one in marks]))


def marks_of(example: Example, point: Point) -> Iterator[int]:
    """Whether the point is marked as unsupported, and then whether each of its words is."""
    if example.marks is None:
        yield from [-1] * (1 + len(point.rows))
        return
    marked = example.marked(point)
    yield bool(marked)
    yield from (any(word in text for text in marked) for word in point.words or [""] * len(point.rows))


def report(fitting: Fitting, odds: np.ndarray) -> dict[str, float]:
    """Prints the error rates of each set, and returns for each check the odds within which a verdict is close."""
    pairs = list(zip(fitting.examples, odds, strict=True))
    close = {
        check: float(
            np.quantile([abs(x) for one, x in pairs if one.check == check and not is_ruled_out(one)], CLOSE_SHARE)
        )
        for check in CHECKS
    }
    sets = defaultdict(list)
    for one, x in pairs:
        is_close = not is_ruled_out(one) and abs(x) < close[one.check]
        sets[one.check, one.set_name].append((one.is_right, (is_ruled_out(one) or x >= 0) == one.is_right, is_close))
    for (check, name), rows in sorted(sets.items()):
        if len(rows) < 20:  # a few replies in other languages are too short to be told from English
            continue
        is_right, is_error, is_close = np.array(rows).T
        passed, failed = (100 * is_error[which].mean() for which in (~is_right, is_right))
        print(
            f"{check:<16}{name:<22}{len(rows):>5} {100 - (passed + failed) / 2:5.1f} ({passed:.0f} / {failed:.0f});"
            f" close: {is_close.mean():.0%} of the rows, {is_close[is_error].sum()} of {is_error.sum()} errors"
        )
    return close


def weights_of(examples: list[Example], fit: str) -> Iterator[tuple[str, Any]]:
    print(f"\nThe fit {fit!r}, cross-validated: balanced accuracy (% of wrong replies passed / % of right ones failed)")
    fitting = Fitting(examples, has_doubts=fit == "full")
    close = report(fitting, fitting.cross_validated())
    fitting.fit(torch.ones(len(fitting.examples)))
    for check, sums in zip(CHECKS, fitting.sums.tolist(), strict=True):
        yield f"{fit}.{check}", np.array([*sums, close[check]])
    for kind, network in fitting.networks.items():
        if fitting.has_doubts:  # the head is stored for states as they come
            network.mean[-1] = (fitting.mean / fitting.spread) @ fitting.head.detach()[:, 0]
        yield from ((f"{fit}.{kind}.{name}", part) for name, part in network.parts().items())
    if fitting.has_doubts:
        yield "head", (fitting.head.detach() / fitting.spread[:, None]).numpy().reshape(WIDTH, 1)


def main(examples: list[Example]) -> None:
    examples = [*examples, *excerpts(examples)]
    np.savez_compressed(
        str(WEIGHTS), **{name: one for fit in ("full", "plain") for name, one in weights_of(examples, fit)}
    )


if __name__ == "__main__":
    main(list(with_points(list(read_examples(Path(sys.argv[1]))))))
