"""A mistyped command does not print the share link that it was given."""

import pytest

from tests.redaction.test_secrets import TOKEN

LINK = f"127.0.0.1:9/share/{TOKEN}"


@pytest.mark.parametrize("arguments", [["ask", "--url", LINK, "hi"], ["run", f"--ulr=http://{LINK}"]])
def test_an_error_does_not_repeat_the_token(suite, arguments):
    run = suite.chatproof(*arguments)

    assert run.status == 2
    assert "127.0.0.1:9/share/[redacted]" in run.output
    assert TOKEN not in run.output
