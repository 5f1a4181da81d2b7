"""A throw-away Ladybug graph, which a query may only read. Needs `pip install ladybug`."""

import re
from collections.abc import Iterator

import ladybug

DATA = """
    CREATE NODE TABLE Person (name STRING PRIMARY KEY);
    CREATE NODE TABLE Project (name STRING PRIMARY KEY);
    CREATE REL TABLE WORKS_ON (FROM Person TO Project);
    CREATE (atlas:Project {name: 'Atlas'}), (borealis:Project {name: 'Borealis'}),
        (:Person {name: 'Ada'})-[:WORKS_ON]->(atlas), (:Person {name: 'Grace'})-[:WORKS_ON]->(atlas),
        (:Person {name: 'Linus'})-[:WORKS_ON]->(borealis);
"""
_SIZE = 64 * 2**20


def rows_of(query: str) -> Iterator[object]:
    query = re.sub(r"(?m)^\s*//.*", "", query).strip().removesuffix(";")
    _refuse_all_but_reading(query)
    with (
        ladybug.Database(":memory:", buffer_pool_size=_SIZE, max_db_size=_SIZE, max_num_threads=1) as database,
        ladybug.Connection(database) as connection,
    ):
        connection.execute(DATA)
        connection.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield from connection.execute(query)
        except RuntimeError as error:
            raise ValueError(error) from None


def _refuse_all_but_reading(query: str) -> None:
    """Ladybug has no switch for files and the network. Within one reading statement, only LOAD and CALL reach them."""
    # After an escape, a comment or a quoted name, the engine may see a string end elsewhere: then search those too.
    code = query if re.search(r"[\\`]|/[/*]", query) else re.sub(r"'[^']*'|\"[^\"]*\"", "''", query)
    if ";" in code or not re.match(r"(?i)(MATCH|OPTIONAL|UNWIND|WITH|RETURN)\b", code):
        raise ValueError("only one reading statement is allowed")
    if word := re.search(r"(?ai)\b(?:\d\w*)?(LOAD|CALL)\b", code):
        raise ValueError(f"{word[1].upper()} is not allowed")
