"""Editors and the manual's reference show the description of each key, so none may lack one."""

from chatproof.model.settings import Settings


def test_every_key_of_the_configuration_has_a_description():
    schema = Settings.model_json_schema()

    undescribed = [
        f"{part['title']}.{name}"
        for part in (schema, *schema["$defs"].values())
        for name, key in part.get("properties", {}).items()
        if not key.get("description")
    ]

    assert undescribed == []
