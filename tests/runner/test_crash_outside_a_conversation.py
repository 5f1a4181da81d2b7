"""An error in the runner itself ends the tests that wait for it."""

import os

import pytest


@pytest.mark.skipif(os.name != "posix", reason="sets RLIMIT_FSIZE")
def test_a_worker_that_cannot_write_the_shared_state_does_not_wait_for_ever(suite):
    suite.probes({"id": "a", "question": "one", "must_have": "Reply"})
    suite.write(
        "conftest.py",
        """
        import resource
        import pytest
        from chatproof import ChatPage

        class Page(ChatPage):
            def before_chat(self):
                resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Page
        """,
    )

    run = suite.chatproof("run", "-n", "1")

    assert (run.status, run.output.count("the disk is full"), "Traceback" in run.output) == (3, 1, False), run.output
