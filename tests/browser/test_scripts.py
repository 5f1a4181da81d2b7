"""The scripts in js/ share one scope in the page."""

import re
from collections import Counter

from chatproof.browser.scripts import init_script


def test_no_two_scripts_declare_the_same_name():
    names = Counter(re.findall(r"^(?:const|let|class|(?:async )?function) (\w+)", init_script(), re.MULTILINE))

    assert "Watcher" in names
    assert [name for name, count in names.items() if count > 1] == []
