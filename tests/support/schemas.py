"""The JSON Schemas for editors. `python -m tests.support.schemas` writes them again."""

import json

from pydantic.json_schema import GenerateJsonSchema

from chatproof.loading.playwright_keys import NO_EFFECT, NO_EFFECT_AS_A_LIST
from chatproof.loading.spelling import NOTES
from chatproof.model.settings import Settings
from chatproof.probe import Probe
from tests.support.suite import ROOT

TEXT = {"type": "string"}
FOR_PEOPLE = {f"^({'|'.join(sorted(NOTES))}|[_#].*|//.*)$": {"description": "A note, which chatproof leaves alone."}}

UNUSED = {"description": "A key of Playwright Test that has no effect in chatproof."}
NULL_OR_VARIABLE = {"type": ["null", "string"], "pattern": r"\$\{"}


class AsWritten(GenerateJsonSchema):
    """What a file may hold, which is more than the models keep."""

    def list_schema(self, schema):
        whole = super().list_schema(schema)
        return {"anyOf": [whole, whole["items"]]}

    def callable_schema(self, schema):
        return dict(TEXT)

    def function_plain_schema(self, schema):
        return dict(TEXT)

    def model_schema(self, schema):
        return super().model_schema(schema) | {"patternProperties": FOR_PEOPLE}

    def field_title_should_be_set(self, schema):
        return False


class AsConfigured(AsWritten):
    """A configuration may also have Playwright's other keys, and null or a variable in place of a value."""

    def model_schema(self, schema):
        whole = super().model_schema(schema)
        for name, key in whole["properties"].items():
            about = {word: key.pop(word) for word in ("default", "description") if word in key}
            kinds = key["anyOf"] if list(key) == ["anyOf"] else [key]
            kinds += [{"type": "array"} | UNUSED] if name == NO_EFFECT_AS_A_LIST and schema["cls"] in NO_EFFECT else []
            kinds = [kind for kind in kinds if kind != {"type": "null"}]
            whole["properties"][name] = {"anyOf": [*kinds, dict(NULL_OR_VARIABLE)]} | about
        if unused := NO_EFFECT.get(schema["cls"]):
            whole["patternProperties"] = FOR_PEOPLE | {f"^({'|'.join(sorted(unused))})$": UNUSED}
        return whole


def of_probes():
    probe = Probe.model_json_schema(schema_generator=AsWritten)
    parts = probe.pop("$defs") | {"Probe": probe}
    for name in ("Turn", "Effect", "WantedCall", "KnownFailure"):
        parts[name]["type"] = ["object", "string"]
    one, several = {"$ref": "#/$defs/Probe"}, {"type": "array", "items": {"$ref": "#/$defs/Probe"}}
    wrapped = {"type": "object", "properties": {"probes": several}, "required": ["probes"]}
    return {"title": "A file of chatproof probes", "anyOf": [several, wrapped, one], "$defs": parts}


def schemas():
    of_settings = Settings.model_json_schema(schema_generator=AsConfigured)
    return {"playwright.config.schema.json": of_settings, "probes.schema.json": of_probes()}


if __name__ == "__main__":
    for file_name, content in schemas().items():
        (ROOT / file_name).write_text(f"{json.dumps(content, indent=2)}\n", encoding="utf-8")
