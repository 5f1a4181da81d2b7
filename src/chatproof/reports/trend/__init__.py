"""Reply times and flaky tests over the runs in the history."""
