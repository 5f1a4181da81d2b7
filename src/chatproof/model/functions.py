"""A team's own function, which a file names as "module:function"."""

import pkgutil
from typing import Any


def imported(function: object, *, fix: str = 'write "module:function"') -> object:
    """Imports what a text names, and passes on any other value. `fix` is the advice for a name that is not found."""
    if not isinstance(function, str):
        return function
    try:
        return pkgutil.resolve_name(function)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot import {function!r} ({error}); {fix}") from None
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"importing {function!r} raised {type(error).__name__}: {error}; correct that module"
        ) from None


def import_name(function: Any) -> str:
    """Returns the name by which `imported` finds it again."""
    return f"{function.__module__}:{getattr(function, '__qualname__', type(function).__name__)}"
