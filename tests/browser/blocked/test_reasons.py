"""A reason's cause is its message without the advice."""

from typing import get_args

import pytest

from chatproof.browser.blocked.blockers import BlockReason, cause_of
from chatproof.browser.blocked.refused_requests import REFUSING
from chatproof.wire.blocked import BlockerKind

WHAT = 'the widget says "Stop; sign in"'
REASONS = [
    *(BlockReason.of_blocker(kind, WHAT) for kind in get_args(BlockerKind)),
    *(BlockReason.of_status(status, WHAT) for status in REFUSING),
]


@pytest.mark.parametrize("reason", REASONS, ids=range(len(REASONS)))
def test_the_cause_is_all_that_comes_before_the_advice(reason):
    assert cause_of(reason).endswith(WHAT)
    assert reason.startswith(f"{cause_of(reason)}; ")
