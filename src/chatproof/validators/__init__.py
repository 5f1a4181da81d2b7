"""Reply + expectation -> verdicts with reasons. No browser, pytest or report is known here."""
