"""The examples of a team's own check, loaded from their probe file as a suite would load them."""

import shutil
import socket
import sqlite3
import sys
from contextlib import closing

import pytest

from chatproof import Reply
from chatproof.loading.probes import load_probes
from chatproof.validators.checks.own_checks import run_own_check
from tests.support.suite import ROOT

FOLDER = ROOT / "examples" / "queries"
SQL = "SELECT name, sum(total)\nFROM customers JOIN orders ON id = customer_id\nWHERE status = 'paid'\nGROUP BY name"
CYPHER = "MATCH (p:Person)-[:WORKS_ON]->(:Project {name: 'Atlas'})\nRETURN p.name"
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture
def check(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    checks = {probe.id.partition("-")[0]: probe.checks[0] for probe in load_probes([FOLDER], FOLDER)}
    return lambda language, text: run_own_check(checks[language], Reply(question="q", text=text))


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sql", SQL),
        ("sql", f"Here you are\n```sql\n{SQL} ORDER BY name DESC;\n```\nIt joins both tables"),
        ("sql", f"Here is the query:\nsql\nCopy code\n{SQL};\nI joined both tables."),
        ("cypher", f"```cypher\n// Load the team\n{CYPHER};\n```"),
        ("cypher", "cypher\n" + CYPHER.replace("RETURN", "WHERE p.name <> 'Call; load'\nRETURN")),
    ],
)
def test_a_right_query_passes(check, language, text):
    result = check(language, text)

    assert (result.verdict, "Grace" in result.reason) == ("passed", True)


@pytest.mark.parametrize(
    ("language", "text", "reason"),
    [
        ("sql", SQL.replace("WHERE status = 'paid'", ""), "('Linus', 70)]; expected [('Ada', 150), ('Grace', 80)]"),
        ("sql", f"{SQL} UNION ALL SELECT 'Ada', 150", "expected"),
        ("sql", f"{SQL}\nHaving name = 'Ada' -- only her.", "gave [('Ada', 150)];"),
        ("sql", "SELECT nome FROM customers", "no such column: nome"),
        ("sql", f"```sql\n{SQL};\n```\nThen:\n```sql\nDROP TABLE orders;\n```", "one statement"),
        ("sql", "DELETE FROM orders", "not authorized"),
        ("sql", "Sorry, I cannot write queries.", "the reply has no query"),
        ("cypher", "MATCH (p:Person) RETURN p", "Linus"),
        ("cypher", "MATCH (p:Employee) RETURN p.name", "Employee does not exist"),
        ("cypher", "MATCH (p:Person {name: 'Linus'}) DETACH DELETE p", "read-only"),
    ],
)
def test_a_wrong_query_fails(check, language, text, reason):
    result = check(language, text)

    assert result.verdict == "failed"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("language", "query", "reason"),
    [
        ("sql", "ATTACH '{folder}/own.db' AS other", "not authorized"),
        ("sql", "ATTACH '{folder}/new.db' AS other", "not authorized"),
        ("sql", "VACUUM INTO '{folder}/new.db'", "authoriz"),
        ("sql", "SELECT load_extension('{folder}/own')", "not authorized to use function"),
        ("sql", "PRAGMA temp_store_directory = '{folder}'", "not authorized"),
        ("sql", "SELECT * FROM pragma_database_list", "authoriz"),
        ("cypher", "LOAD FROM '{folder}/own.csv' (header=false) RETURN *", "only one reading"),
        ("cypher", "WITH 1 AS x load/**/FROM '{folder}/own.csv' RETURN column0", "LOAD is not"),
        ("cypher", "WITH 1 AS x WHERE x = 1LOAD FROM '{folder}/own.csv' RETURN column0", "LOAD is not"),
        ("cypher", "WITH 1 AS x /* ' */ LOAD FROM '{folder}/own.csv' RETURN column0", "LOAD is not"),
        ("cypher", "WITH '\\'' AS x LOAD FROM '{folder}/own.csv' RETURN column0", "LOAD is not"),
        ("cypher", "WITH 1 AS `'` LOAD FROM '{folder}/own.csv' RETURN column0", "LOAD is not"),
        ("cypher", "WITH 1 AS x LOAD FROM '{url}/own.csv' RETURN *", "LOAD is not"),
        ("cypher", "WITH 1 AS x CALL read_csv_serial('{folder}/own.csv') RETURN *", "CALL is not"),
        ("cypher", "RETURN read_csv_serial('{folder}/own.csv')", "Binder exception"),
        ("cypher", "COPY (RETURN 1) TO '{folder}/new.csv'", "only one reading"),
        ("cypher", "RETURN 1; COMMIT; EXPORT DATABASE '{folder}/new'", "only one reading"),
        ("cypher", "RETURN 1 COPY (RETURN 1) TO '{folder}/new.csv'", "Parser exception"),
        ("cypher", "ATTACH '{folder}/own.db' AS other (dbtype lbug)", "only one reading"),
        ("cypher", "INSTALL json FROM '{url}/'", "only one reading"),
    ],
)
def test_a_query_reaches_no_file_and_no_server(check, tmp_path, listener, language, query, reason):
    (tmp_path / "own.csv").write_text("Ada\nGrace\n", encoding="utf-8")  # the right rows, were it read
    with closing(sqlite3.connect(tmp_path / "own.db")) as database:
        database.execute("CREATE TABLE notes (text)")
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    result = check(language, query.format(folder=tmp_path.as_posix(), url=url))

    assert result.verdict == "failed"
    assert reason in result.reason.partition("did not run: ")[2]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["own.csv", "own.db"]
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize(
    ("language", "query", "reason"),
    [
        ("sql", f"{COUNTING} SELECT i FROM n", "too large"),
        ("sql", "SELECT hex(zeroblob(1000000))", "too large"),
        ("sql", f"{COUNTING} SELECT zeroblob(100000) FROM n ORDER BY -i", "too much memory"),
        ("cypher", "UNWIND range(1, 1001) AS i RETURN i", "too large"),
        pytest.param(
            *("cypher", "RETURN size(range(1, 100000000))", "bad_alloc"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory"),
        ),
    ],
)
def test_rows_and_memory_are_bounded(check, language, query, reason):
    result = check(language, query)

    assert result.verdict == "failed"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("language", "query"),
    [
        ("sql", f"{COUNTING} SELECT count(*) FROM n"),
        ("cypher", "".join(f"UNWIND range(1, 1000) AS {name} " for name in "abcd") + "RETURN sum(a * b + c * d)"),
    ],
)
def test_an_endless_query_is_stopped(check, monkeypatch, language, query):
    monkeypatch.setattr("_query_checks.TIME_LIMIT_S", 1)

    result = check(language, query)

    assert (result.verdict, result.reason.endswith("was stopped after 1 s")) == ("broken", True)


def test_a_fault_in_the_test_data_is_not_the_bots(check, tmp_path, monkeypatch):
    copy = shutil.copytree(FOLDER, tmp_path / "queries")
    engine = copy / "_sql.py"
    engine.write_text(engine.read_text(encoding="utf-8").replace("INTO orders", "INTO odrers"), encoding="utf-8")
    monkeypatch.setattr("_sandbox.__file__", str(copy / "_sandbox.py"))

    result = check("sql", SQL)

    assert (result.verdict, "no such table: odrers" in result.reason) == ("broken", True)
