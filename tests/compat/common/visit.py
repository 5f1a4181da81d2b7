"""What the bot of each widget says in a whole visit."""

from pathlib import PurePath

TAKES_OVER_AFTER_S = 12
PASSING_ON = "I am passing you to a colleague."
TAKEN_OVER = "Hello, this is Anna. How can I help?"
ASKS_ORDER = "What is your order number?"
ASKS_COLOUR = "Which colour is the lamp?"
COLOURS = ["Black", "White"]


def about_file(name: str, content: bytes) -> str:
    return f"I have read {PurePath(name).name}. It says: {content.decode().strip()}"


def booked(order: str, colour: str) -> str:
    return f"Your return is booked for order {order}, in {colour.lower()}."
