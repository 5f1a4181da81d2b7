"""The scripts in js/ share one scope in the page."""

import re
from collections import Counter
from importlib.resources import files


def test_no_two_scripts_declare_the_same_name():
    scripts = [file for file in (files("chatproof.browser") / "js").iterdir() if file.name != "hooks.js"]
    source = "\n".join(file.read_text(encoding="utf-8") for file in scripts)

    names = Counter(re.findall(r"^(?:export )?(?:const|let|class|(?:async )?function) (\w+)", source, re.MULTILINE))

    assert "Watcher" in names
    assert [name for name, count in names.items() if count > 1] == []
