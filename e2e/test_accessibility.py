"""Tests of the widget itself, for any site. To switch them off, delete this file."""

import allure
import pytest

pytestmark = [pytest.mark.accessibility, allure.severity("minor")]

# Each test sends it once. Any reply will do.
QUESTION = "What can you help me with?"


def test_follows_the_wcag_rules(accessibility):
    """axe-core finds no violation of WCAG A or AA in the open widget."""
    accessibility.verify_wcag_rules(QUESTION)


def test_works_by_keyboard(accessibility):
    """The widget can be opened, used and closed without a mouse."""
    accessibility.verify_keyboard(QUESTION)


def test_announces_a_reply(accessibility):
    """A screen reader is told a new reply."""
    accessibility.verify_announcement(QUESTION)


@pytest.mark.on_a_phone
def test_fits_a_phone(accessibility):
    """The input and the latest reply are in view, and not covered."""
    accessibility.verify_on_screen(QUESTION)
