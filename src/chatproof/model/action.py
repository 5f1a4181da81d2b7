"""What the visitor does in one turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from chatproof.model.fields import UploadFile

ActionKind = Literal["ask", "choose", "upload", "fill", "wait"]


@dataclass(frozen=True)
class VisitorAction:
    """Typing a message, clicking a quick reply, sending files, filling a form or waiting."""

    kind: ActionKind
    text: str = ""
    """What is typed, or the label of the quick reply."""
    files: tuple[UploadFile, ...] = ()
    values: Mapping[str, str] = field(default_factory=dict)
    """What goes into a form, by the labels of its fields."""
    seconds: float = 0

    @property
    def prompt(self) -> str:
        """The action as a transcript shows it, which is the `question` of its reply."""
        if self.kind == "upload":
            return f"{self.text} [uploads {', '.join(file.base_name for file in self.files)}]".strip()
        if self.kind == "fill":
            return f"[fills in {'; '.join(f'{label}: {value}' for label, value in self.values.items())}]"
        return "[waits for the next message]" if self.kind == "wait" else self.text
