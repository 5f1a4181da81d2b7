import pytest

from tests.conftest import small_suite
from tests.support.site import NEW_BUBBLE, Site
from tests.support.suite import Suite

MARKUP = '<img src=x onerror="top.hacked=1"><script>top.hacked=1</script> ]]> [bold red]rich[/] [a](http://x)'
ESCAPES = "\x1b]0;title\x07\x1b[2J \x9b1m \u202e\n::error::ci ##vso[task.complete] [[ATTACHMENT|file]]"


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A suite after two runs, in the second of which one probe got a wrong reply full of markup."""
    site = Site()
    suite = small_suite(Suite(tmp_path_factory.mktemp("suite")), site)
    suite.configure(use={"trace": "retain-on-failure", "screenshot": "on"})
    keys = {"must_have": "fintech", "synonyms": {"fintech": "banking"}, "must_not": "hacked"}
    suite.probes(
        {"id": "right", "turns": ["one", {"question": "two", "must_have": "Reply"}]},
        {"id": "wrong", "question": "<i>Sectors?</i>", "tags": "smoke", "severity": "critical", "fixed": "We do"}
        | keys,
    )
    try:
        site.scripts = {"<i>Sectors?</i>": "We do banking."}
        suite.chatproof("run")
        site.scripts = {"<i>Sectors?</i>": ["We do banking in 東京.", NEW_BUBBLE, f"{MARKUP} {ESCAPES}"]}
        suite.last_run = suite.chatproof("run", "--color=yes")
    finally:
        site.close()
    return suite
