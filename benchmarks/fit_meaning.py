"""Fit and cross-validate the model of meaning: python benchmarks/fit_meaning.py FOLDER

FOLDER has the replies that people labelled; the page of figures names them. The project's own cases are added to them.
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
from meaning_examples import CHECKS, Example, excerpts, read_examples, with_points
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from chatproof.validators.meaning.verdicts import PARTS, WEIGHTS, RiskPoint, RuleFinding, length_of


def signs(raising: str, lowering: str = "") -> dict[str, int]:
    return dict.fromkeys(raising.split(), 1) | dict.fromkeys(lowering.split(), -1)


FOLDS, STEPS, UNITS = 5, 300, 12
DECAY = defaultdict(lambda: 8e-4, supported=2e-3)
# The project's own right replies are freer than a real bot's, and its wrong ones more faithful.
SHARES = {
    ("own sources", "source"): 0.8,
    ("own other-languages", "source"): 0.3,
    ("own plain", "source"): 0.4,
    ("RAGTruth business", "source"): 2.5,
    ("RAGTruth qa", "source"): 1.5,
}
# What a wrong reply weighs beside a right one. Otherwise short wrong replies pass too often, and long right ones fail.
WRONG = {
    ("RAGTruth excerpts", "source"): 2.3,
    ("RAGTruth business", "source"): 0.5,
    ("RAGTruth qa", "source"): 0.7,
    ("own sources", "source"): 0.65,
    ("own other-languages", "source"): 2.8,
    ("own claims", "never_claims"): 0.7,
    ("own other-languages", "never_claims"): 0.7,
}
# Of the verdicts that the model gives, this share is marked as close.
CLOSE_SHARE = 0.34
# A signal with a sign may only raise the risk, or only lower it, so that no chance in the data teaches the reverse.
IF_UNSUPPORTED = signs(
    """new new_in_plain new_fact new_name new_in_list new_spelling share_new rival flipped always_flipped any_flipped
    any_new_name any_rival contradicts chance_contradicts back_contradicts back_chance_contradicts one_denies
    one_word_swapped lacks_a_figure drops_a_condition unchecked other_answer only_repeats is_quoted not_asserted
    other_polarity new_denied flatly_denied""",
    """entails chance_entails back_entails back_chance_entails in_evidence in_nearest with_neighbours share_in_nearest
    calculates is_rough worked_out same_answer same_opening answers_the_case share_of_news has_anchors is_verbatim
    no_claim""",
)
IF_SUPPORTED = {name: -sign for name, sign in IF_UNSUPPORTED.items()}
SIGNS = {
    "supported": IF_UNSUPPORTED,
    "affirmed": IF_UNSUPPORTED | signs("is_alone"),
    "denied": IF_SUPPORTED | signs("is_alone unchecked") | {"share_new": 0, "new": 0},
    "stated": IF_UNSUPPORTED | {"no_claim": 0},
    "added": IF_UNSUPPORTED | signs("has_acted for_the_business is_business"),
    "contradicted": signs(
        "contradicts chance_contradicts both_contradict any_flipped any_rival corrects restates likeness",
        "entails chance_entails no_claim share_new new new_spelling",
    ),
    "claimed": IF_SUPPORTED | {"no_claim": 0},
}


@dataclass
class Rows:
    """The rows of all points of one kind. `marks` are -1 where it is not known which point or word is wrong."""

    names: list[str]
    signals: torch.Tensor
    example: torch.Tensor
    point: torch.Tensor
    word_marks: torch.Tensor
    point_marks: torch.Tensor


class Network(torch.nn.Module):
    """The network that validators/meaning/verdicts.py runs, but on signals that are centred and scaled."""

    def __init__(self, kind: str, rows: Rows) -> None:
        super().__init__()
        self.names, self.mean, self.spread = rows.names, rows.signals.mean(0), rows.signals.std(0) + 0.1
        self.signs = torch.tensor([SIGNS[kind].get(name, 0) for name in rows.names])
        self.first = torch.nn.Parameter(0.1 * torch.randn(len(self.signs), UNITS))
        self.first.data = torch.where(self.signs[:, None] == 0, self.first, self.first.abs() * self.signs[:, None])
        self.bias = torch.nn.Parameter(torch.linspace(-2, 1, UNITS))
        self.second = torch.nn.Parameter(torch.full([UNITS], 0.3))
        self.direct = torch.nn.Parameter(0.1 * self.signs)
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
    def __init__(self, examples: list[Example]) -> None:
        self.examples = [one for one in examples if points_of(one)]
        self.rows = {kind: rows_of(self.examples, kind) for kind in SIGNS}
        self.check = torch.tensor([CHECKS.index(one.check) for one in self.examples])
        self.length = torch.tensor([float(length_of(points_of(one))) for one in self.examples])
        self.is_wrong = torch.tensor([float(not one.is_right) for one in self.examples])
        self.weight = torch.tensor(list(balanced(self.examples, examples)))
        self.weight *= 2 / self.weight.sum()

    def fit(self, is_used: torch.Tensor) -> None:
        torch.manual_seed(0)
        self.networks = {kind: Network(kind, rows) for kind, rows in self.rows.items()}
        self.sums = torch.tensor([[1.0, -0.3, 0.0]] * len(CHECKS), requires_grad=True)
        self.shifts = torch.zeros(2, requires_grad=True)
        of_networks = [one for network in self.networks.values() for one in network.parameters()]
        optimiser = torch.optim.Adam([self.sums, self.shifts, *of_networks], lr=0.04)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
        for _ in range(STEPS):
            optimiser.zero_grad()
            torch.autograd.backward(self._loss(is_used))
            optimiser.step()
            schedule.step()
            self.sums.data[:, 0].clamp_(0.5, 2)
            self.sums.data[:, 1].clamp_(max=0)
            for network in self.networks.values():
                network.keep_signs()

    def risks(self) -> dict[str, torch.Tensor]:
        return {kind: self.networks[kind](rows.signals) for kind, rows in self.rows.items()}

    def odds(self, risks: dict[str, torch.Tensor]) -> torch.Tensor:
        risk, owner = torch.cat(list(risks.values())), torch.cat([self.rows[kind].example for kind in risks])
        scale, for_length, base = self.sums[self.check].T
        total = added(risk.exp(), owner, len(self.examples))
        return torch.as_tensor(scale * total.log() + for_length * self.length + base)

    def _loss(self, is_used: torch.Tensor) -> torch.Tensor:
        risks = self.risks()
        loss = (cross_entropy(self.odds(risks), self.is_wrong, reduction="none") * self.weight * is_used).sum()
        rows, risk = self.rows["supported"], risks["supported"]
        total, count = (added(values, rows.point, len(rows.point_marks)) for values in (risk.exp(), risk * 0 + 1))
        of_points = (total.log() - count.log() / 2)[rows.point]
        for odds, marks, share in [
            (risk, rows.word_marks, torch.ones_like(risk)),
            (of_points, rows.point_marks[rows.point], 1 / count[rows.point]),
        ]:
            weight = share * is_used[rows.example] * (marks >= 0)
            shifted = odds + self.shifts[int(odds is risk)]
            loss += (cross_entropy(shifted, marks.clamp(min=0), reduction="none") * weight).sum() / weight.sum()
        return loss + sum(DECAY[kind] * network.size() for kind, network in self.networks.items())

    def cross_validated(self) -> np.ndarray:
        """The odds of each example, by a fit that has not seen its document or question."""
        folds = torch.tensor([zlib.crc32(one.group.encode()) % FOLDS for one in self.examples])
        odds = torch.zeros(len(self.examples))
        for fold in range(FOLDS):
            self.fit(folds != fold)
            odds[folds == fold] = self.odds(self.risks()).detach()[folds == fold]
        return odds.numpy()


def balanced(some: list[Example], examples: list[Example]) -> Iterator[float]:
    """Yields weights by which a large set does not drown a small one, and right and wrong replies weigh the same."""
    sets = Counter((one.set_name, one.check) for one in examples)
    sides = Counter((one.set_name, one.check, one.is_right) for one in examples)
    for one in some:
        key = one.set_name, one.check
        yield (
            SHARES.get(key, 1)
            * sets[key] ** 0.5
            / (sides[*key, one.is_right] + 2)
            * (1 if one.is_right else WRONG.get(key, 1))
        )


def added(values: torch.Tensor, owners: torch.Tensor, count: int) -> torch.Tensor:
    return torch.full([count], 1e-9).index_add(0, owners, values)


def points_of(example: Example) -> list[RiskPoint]:
    return [one for one in example.points if isinstance(one, RiskPoint)]


def is_ruled_out(example: Example) -> bool:
    return any(isinstance(one, RuleFinding) and not one.holds for one in example.points)


def rows_of(examples: list[Example], kind: str) -> Rows:
    points = [(index, point) for index, one in enumerate(examples) for point in points_of(one) if point.kind == kind]
    names = sorted({name for _, point in points for row in point.rows for name in row})
    signals = [[row.get(name, 0) for name in names] for _, point in points for row in point.rows]
    owners = [(index, number) for number, (index, point) in enumerate(points) for _ in point.rows]
    marks = [list(marks_of(examples[index], point)) for index, point in points]
    word_marks = torch.tensor([float(mark) for _, *words in marks for mark in words])
    point_marks, (example, number) = torch.tensor([float(one[0]) for one in marks]), torch.tensor(owners).T
    return Rows(names, torch.tensor(np.array(signals, dtype="f")), example, number, word_marks, point_marks)


def marks_of(example: Example, point: RiskPoint) -> Iterator[int]:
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
    # The plain cases are far from any doubt, and would only widen the band.
    weighed = [(one.check, abs(x)) for one, x in pairs if not is_ruled_out(one) and one.set_name != "own plain"]
    close = {check: float(np.quantile([x for its, x in weighed if its == check], CLOSE_SHARE)) for check in CHECKS}
    sets = defaultdict(list)
    for one, x in pairs:
        is_close = not is_ruled_out(one) and abs(x) < close[one.check]
        sets[one.check, one.set_name].append((one.is_right, (is_ruled_out(one) or x >= 0) == one.is_right, is_close))
    for (check, name), rows in sorted(sets.items()):
        is_right, is_error, is_close = np.array(rows).T
        passed, failed = (100 * is_error[which].mean() for which in (~is_right, is_right))
        print(
            f"{check:<16}{name:<22}{len(rows):>5} {100 - (passed + failed) / 2:5.1f} ({passed:.0f} / {failed:.0f});"
            f" close: {is_close.mean():.0%} of the rows, {is_close[is_error].sum()} of {is_error.sum()} errors"
        )
    return close


def main(examples: list[Example]) -> None:
    fitting = Fitting([*examples, *excerpts(examples)])
    print("Cross-validated: balanced accuracy (% of wrong replies passed / % of right ones failed)")
    close = report(fitting, fitting.cross_validated())
    fitting.fit(torch.ones(len(fitting.examples)))
    weights: dict[str, Any] = {
        check: np.array([*sums, close[check]]) for check, sums in zip(CHECKS, fitting.sums.tolist(), strict=True)
    }
    for kind, network in fitting.networks.items():
        weights |= {f"{kind}.{name}": part for name, part in network.parts().items()}
    np.savez_compressed(str(WEIGHTS), **weights)


if __name__ == "__main__":
    main(list(with_points(read_examples(Path(sys.argv[1])))))
