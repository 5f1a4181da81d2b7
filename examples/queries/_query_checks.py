"""A team's own checks: run the query in the reply, and compare its rows with the right ones."""

import re
from collections import Counter
from subprocess import TimeoutExpired

from _sandbox import RefusedError, Row, run_apart

from chatproof import CheckResult, Reply

TIME_LIMIT_S = 10

_FENCED = re.compile(r"```\w*\n(.*?)```", re.DOTALL)
# A browser shows no fence, so the query stands among the sentences, at times with its block's label.
_NOT_QUERY = re.compile(r"(?i:sql|sqlite|cypher|copy|code| )+|(?!.*(?:--|//))[A-Z](?![A-Z]).*[.:!?]")


def sql_totals_by_customer(reply: Reply) -> CheckResult:
    return check_rows(reply, "_sql", [("Ada", 150), ("Grace", 80)])


def cypher_finds_the_team(reply: Reply) -> CheckResult:
    return check_rows(reply, "_cypher", [("Ada",), ("Grace",)])


def check_rows(reply: Reply, engine: str, expected: list[Row]) -> CheckResult:
    """The order of the rows is free, but not how often each comes."""
    query = query_in(reply.text)
    if not query:
        return CheckResult(verdict="failed", reason="the reply has no query")
    try:
        rows = run_apart(engine, query, TIME_LIMIT_S)
    except RefusedError as error:
        return CheckResult(verdict="failed", reason=f"the query {query[:200]!r} did not run: {error}")
    except TimeoutExpired:
        return CheckResult(verdict="broken", reason=f"the query {query[:200]!r} was stopped after {TIME_LIMIT_S} s")
    if Counter(rows) != Counter(expected):
        return CheckResult(verdict="failed", reason=f"the query gave {str(rows)[:300]}; expected {expected}")
    return CheckResult(verdict="passed", reason=f"the query gave {rows}")


def query_in(text: str) -> str:
    """All of the reply's code, so that a second statement cannot go unseen."""
    parts = _FENCED.findall(text) or [line for line in text.split("\n") if not _NOT_QUERY.fullmatch(line.strip())]
    return "\n".join(parts).strip()
