"""What each column of a table of probes holds."""

from collections.abc import Sequence

from chatproof.loading.coercion import keys_of
from chatproof.loading.probe_files.sheet import Row
from chatproof.loading.problems import OF_ANOTHER_TOOL
from chatproof.loading.spelling import folded, is_note, nearest, sounds_like_a_check, sounds_like_a_question
from chatproof.model.effect import Effect
from chatproof.probe import Expectation, Probe, Turn

TURN_NUMBER = "turn"
ASKING = ("question", "choose", "turns")
_KEYS = {name: key.name for name, key in (keys_of(Probe) | keys_of(Turn)).items()}
_KEYS |= {f"effect{name}": f"effect.{key.name}" for name, key in keys_of(Effect).items()}
_KEYS |= {TURN_NUMBER: TURN_NUMBER}
_CHECKS = set(Expectation.model_fields) - {"source", "synonyms", "attack"}


def is_heading(cell: str) -> int:
    """A title such as "Source: FAQ" has a key too, but not the one for the question."""
    key = key_under(cell)
    return 100 if key == "question" else 2 if key else int(is_note(cell) and cell.strip()[:1].isalpha())


def key_under(heading: str) -> str | None:
    return None if is_note(heading) else _KEYS.get(folded(heading))


def names_a_check(heading: str) -> bool:
    """Tells whether it heads a check, as a key or in the words of another tool."""
    is_short = len(heading.split()) <= 4 and not is_note(heading)
    return key_under(heading) in _CHECKS or (is_short and sounds_like_a_check(heading))


def heads_tests(cells: Sequence[str]) -> bool:
    """Tells whether a row is the header of a table of tests, in whichever tool's format."""
    return any(map(sounds_like_a_question, cells)) and any(map(names_a_check, cells))


def find_columns(header: Row, rows: Sequence[Row], problems: list[str]) -> dict[str, int]:
    """The position of each key. Every other column must be empty, or be for notes."""
    columns: dict[str, int] = {}
    first_filled = {column: row for row in reversed(rows) for column, cell in enumerate(row.cells) if cell.strip()}
    for column in sorted({*range(len(header.cells)), *first_filled}):
        heading, place = " ".join(header.cell(column).split()), header.place_of(column)
        if key := key_under(heading):
            if columns.setdefault(key, column) != column:
                problems.append(f"{place}: {heading}: there are two such columns; keep one, with ; between the items")
        elif is_note(heading):
            continue
        elif heading.startswith("__"):
            if column in first_filled:
                problems.append(f"{place}: {heading}: {OF_ANOTHER_TOOL}")
        elif meant := nearest(heading, _KEYS.values()):
            problems.append(f"{place}: {heading}: did you mean {meant}? If it is for notes, start its name with _")
        elif column not in first_filled or _only_counts(heading, column, rows):
            continue
        elif heading:
            known = ", ".join(key for key in _KEYS.values() if "." not in key)
            problems.append(
                f"{place}: {heading}: unknown column; if it is for notes, start its name with _. The keys are: {known}"
            )
        else:
            problems.append(
                f"{first_filled[column].place_of(column)}: its column has no heading; give it one, such as notes, or "
                "put a cell that holds the file's delimiter in double quotes"
            )
    return columns


def _only_counts(heading: str, column: int, rows: Sequence[Row]) -> bool:
    """The rows' numbers, as pandas writes them."""
    is_named_so = column == 0 and folded(heading) in ("", "unnamed0", "index", "no", "nr", "row")
    return is_named_so and all(row.cell(0).strip().isdigit() or not row.cell(0) for row in rows)
