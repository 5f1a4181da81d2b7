import subprocess
import sys


def test_threads_that_need_the_language_detector_at_once_share_one():
    script = """
from concurrent.futures import ThreadPoolExecutor
from chatproof.text.language import _identifier
with ThreadPoolExecutor(4) as threads:
    print(len(set(map(id, list(threads.map(lambda _: _identifier(), range(4)))))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "1"
