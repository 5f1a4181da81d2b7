"""The order in which conversations get the site and the cores."""

import pytest

from chatproof.browser.session.fibers import Fiber, sleep, wait
from chatproof.runner import slots
from chatproof.runner.slots import Phase, Slots


@pytest.fixture
def one_at_a_time(playwright, monkeypatch):
    monkeypatch.setattr(slots.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(slots, "_LONGEST_PHASE_S", 600)
    return Slots(playwright, workers=1)


@pytest.mark.parametrize(
    ("has_a_spare_page", "order"), [(True, ["opened", "screenshot"]), (False, ["screenshot", "opened"])]
)
def test_a_screenshot_gives_way_only_while_a_blank_page_is_ready(playwright, one_at_a_time, has_a_spare_page, order):
    events = []

    def spare():
        with one_at_a_time.slot() as slot:
            slot.enter()

    def finishing():
        with one_at_a_time.slot() as slot:
            slot.begin(Phase.FINISHING)
            events.append("screenshot")

    with one_at_a_time.slot() as slot:
        slot.enter()
        slot.begin(Phase.OPENING)
        others = [*([Fiber(spare)] if has_a_spare_page else []), Fiber(finishing)]
        sleep(playwright, 0.05)
        events.append("opened")
    for fiber in others:
        wait(playwright, fiber.done)

    assert events == order


def test_conversations_enter_as_they_were_queued_whichever_is_ready_first(playwright, one_at_a_time):
    entered = []

    def converse(name, preparing_s):
        with one_at_a_time.slot() as slot:
            sleep(playwright, preparing_s)
            slot.enter()
            entered.append(name)

    for fiber in [Fiber(lambda: converse("slow", 0.05)), Fiber(lambda: converse("quick", 0))]:
        wait(playwright, fiber.done)

    assert entered == ["slow", "quick"]
