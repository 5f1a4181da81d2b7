"""Keep secrets out of what pytest and Allure write."""

from chatproof.plugin.state import State


class Secrecy:
    def __init__(self, state: State) -> None:
        self._state = state
