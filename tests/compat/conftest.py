def pytest_terminal_summary(terminalreporter):
    """Lag depends on the machine, so it is shown and never asserted."""
    reports = [*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")]
    lags = dict(value for report in reports for name, value in getattr(report, "user_properties", []) if name == "lag")
    if lags:
        terminalreporter.section("median lag from the bot's last word to the read")
        for widget, seconds in sorted(lags.items()):
            terminalreporter.line(f"{widget:<24}{seconds:6.2f} s")
