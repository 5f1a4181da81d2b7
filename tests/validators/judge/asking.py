import pytest

KEY = "sk-test-0123456789"
POLITE = {"polite": "Is the reply polite?"}
# Each SDK takes seconds to import.
IN_ONE_PROCESS = pytest.mark.xdist_group("judge")
both = pytest.mark.parametrize("provider", ["openai", "anthropic"])


def ask(judge, text="At nine.", reference=None, question="When?", criteria=POLITE):
    [result] = judge.check(criteria, question, text, reference)
    return result
