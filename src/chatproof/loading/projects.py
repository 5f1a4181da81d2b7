"""Choose among a configuration's projects, before the variables in them are looked up."""

from collections.abc import Sequence

from chatproof.errors import InputError
from chatproof.loading.tree import Tree


def choose_projects(file: Tree | None, names: Sequence[str], *, only_first: bool) -> list[int]:
    """The positions of those named, in any case; without names, of all."""
    projects = file.data.get("projects") if file and isinstance(file.data, dict) else None
    listed = projects if isinstance(projects, list) else []
    written = [str(one.get("name", "")) if isinstance(one, dict) else "" for one in listed]
    known = [name.casefold() for name in written]
    for index, name in enumerate(known):
        if file and name and name in known[:index]:
            place = file.place(("projects", index, "name"))
            raise InputError(f'{place}: two projects are named "{written[index]}"; rename one')
    for name in names:
        if name.casefold() not in known:
            fix = f"the projects are {', '.join(written)}" if written else "list it under projects in the configuration"
            raise InputError(f'there is no project named "{name}"; {fix}')
    wanted = {name.casefold() for name in names}
    return [index for index, name in enumerate(known) if name in wanted or not names][: 1 if only_first else None]
