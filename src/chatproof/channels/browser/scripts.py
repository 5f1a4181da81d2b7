"""The scripts in in_page/, joined into a function that Playwright can evaluate under any content security policy."""

import re
from functools import cache
from importlib.resources import files

_MODULES = ["dom.js", "text.js", "thread.js", "parts.js", "trouble.js", "watcher.js"]


@cache
def in_page(expression: str) -> str:
    """A function of an element and one `argument`, which returns the expression with the scripts in scope."""
    source = "\n".join((files(__package__) / "in_page" / name).read_text(encoding="utf-8") for name in _MODULES)
    source = re.sub(r"^import .*$|^export ", "", source, flags=re.MULTILINE)
    return f"(element, argument) => {{\n{source}\nreturn {expression};\n}}"
