"""All the checks. To add one, put a file with a subclass of `Check` into this folder; fixed.py is a small example.

Every file here is imported with `chatproof.probe`, which has to be quick. So a check imports what is slow to load
inside its methods: a model, a library, or a module with large patterns.
"""

import pkgutil
from collections import Counter
from functools import cache
from importlib import import_module

from chatproof.model.result import CheckResult, FailedCheck
from chatproof.validators.check import Category, Check, Needs

# Results are listed in this order. New checks follow, by name.
_ORDER = """outcome knows answer attack fixed refusal must_have must_not patterns bad_patterns expected_answer source
    never_claims never_agrees cites link_hosts buttons language json_schema judge max_first_text_s max_reply_s max_words
    checks live_links must_call must_not_call must_retrieve effect""".split()  # noqa: SIM905


@cache
def all_checks() -> tuple[type[Check], ...]:
    """Returns the checks of this folder, in the order of their results."""
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    classes = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    # A class without a name is only a base of others.
    checks = [one for one in classes if issubclass(one, Check) and "name" in vars(one)]
    for word, count in Counter(word for check in checks for word in {check.name, *check.keys}).items():
        if count > 1:
            raise TypeError(f"{count} checks have the key or name {word!r}; rename one")
    names = [*_ORDER, *sorted(check.name for check in checks)]
    return tuple(sorted(checks, key=lambda check: names.index(check.name)))


def keys_needing(*needs: Needs) -> tuple[str, ...]:
    """Returns the keys of the checks that need one of these things."""
    return tuple(key for check in all_checks() if check.needs in needs for key in check.keys)


def category_of(result: CheckResult | FailedCheck) -> Category:
    """Returns the kind of fault that a failed result shows."""
    return next((one.category_of(result.code) for one in all_checks() if one.name == result.name), Category.OTHER)


def gravity_of(result: CheckResult | FailedCheck) -> int:
    """Ranks a failed result. The gravest has the lowest number."""
    return list(Category).index(category_of(result))


def is_reviewable(result: CheckResult) -> bool:
    """Tells whether the team's review of the reply overrules this result."""
    return any(one.name == result.name and one.is_reviewable(result.code) for one in all_checks())
