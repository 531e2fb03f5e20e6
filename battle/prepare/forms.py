"""Describes a rule set's models as forms, so that the page can edit them without knowing the game."""

import math
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel


class Form(BaseModel):
    """How to edit one value.

    A `record` has named `fields`, and a `row` has a fixed run of them. A `list` and a `map` hold any number
    of `item`. A value of kind `any` is edited as JSON.
    """

    kind: Literal["whole", "number", "text", "flag", "choice", "record", "row", "list", "map", "any"]
    key: str = ""
    label: str = ""
    help: str = ""
    default: Any = None
    optional: bool = False
    required: bool = False  # it has no default
    names: str = ""  # it, its items or its keys name things, which the vocabulary lists under this
    length: bool = False  # a number of inches
    written: bool = False  # its value may be a number, or text such as "d6+1" or "2 bw"
    least: float | None = None  # of a number, or of a list's length
    most: float | None = None
    choices: list[Any] = []  # for a map, the keys that it may have
    fields: list["Form"] = []
    item: "Form | None" = None


_SCALARS = {"integer": "whole", "number": "number", "string": "text", "boolean": "flag"}


@cache
def form_of(model: type[BaseModel], leave_out: frozenset[str] = frozenset()) -> list[Form]:
    schema = model.model_json_schema()
    form = _form(schema, "", schema.get("$defs", {}), ())
    return [field for field in form.fields if field.key not in leave_out]


def _form(schema: dict[str, Any], key: str, models: dict[str, Any], within: tuple[str, ...]) -> Form:
    choices = [each for each in schema.get("anyOf", []) if each.get("type") != "null"]
    optional = len(choices) < len(schema.get("anyOf", []))
    if len(choices) == 1:
        schema = choices[0] | schema
    name = schema.get("$ref", "").rpartition("/")[2]
    if name and name not in within:  # a model that holds itself is left as `any`
        schema, within = models[name] | schema, (*within, name)

    def inner(part: Any, key: str = "") -> Form:
        return _form(part if isinstance(part, dict) else {}, key, models, within)

    title = schema.get("title", "")
    made_up = title in ("", name) or title.casefold() == key.replace("_", " ").casefold()
    shape: dict[str, Any] = {"kind": "any"}
    if "enum" in schema or "const" in schema:
        shape = {"kind": "choice", "choices": schema.get("enum") or [schema["const"]]}
    elif len(choices) > 1 and all(inner(each).kind in ("choice", "flag") for each in choices):
        words = [word for each in choices for word in inner(each).choices or [True, False]]
        shape = {"kind": "choice", "choices": words}
    elif schema.get("type") in _SCALARS:
        shape = {"kind": _SCALARS[schema["type"]], "length": "x-unit" in schema, **_bounds(schema)}
    elif "properties" in schema and not isinstance(schema.get("additionalProperties"), dict):
        shape = {
            "kind": "record",
            "fields": [
                inner(part, each).model_copy(update={"required": each in schema.get("required", ())})
                for each, part in schema["properties"].items()
            ],
        }
    elif "prefixItems" in schema:
        shape = {"kind": "row", "fields": [inner(part) for part in schema["prefixItems"]]}
    elif schema.get("type") == "array":
        sizes = {"least": schema.get("minItems"), "most": schema.get("maxItems")}
        shape = {"kind": "list", "item": inner(schema.get("items")), **sizes}
    elif schema.get("type") == "object":
        item = schema.get("additionalProperties") or next(
            iter(schema.get("patternProperties", {}).values()), None
        )
        shape = {"kind": "map", "item": inner(item), "choices": inner(schema.get("propertyNames")).choices}
    return Form(
        key=key,
        label=key.replace("_", " ").capitalize() if made_up else title,
        help=" ".join(schema.get("description", "").split()),
        default=schema.get("default"),
        optional=optional,
        names=schema.get("x-names", ""),
        written="x-amount" in schema or "x-or-text" in schema,
        **shape,
    )


def without_defaults(form: Form, value: Any) -> Any:
    """So that a saved file holds only what the club has set, as one that was typed would."""
    if isinstance(value, list) and form.item:
        return [without_defaults(form.item, each) for each in value]
    if not isinstance(value, dict):
        return value
    fields = {field.key: field for field in form.fields}
    return {
        key: without_defaults(part, each) if (part := fields.get(key, form.item)) else each
        for key, each in value.items()
        if each is not None and (key not in fields or fields[key].required or each != fields[key].default)
    }


def _bounds(schema: dict[str, Any]) -> dict[str, float | None]:
    least, most = schema.get("minimum"), schema.get("maximum")
    if "exclusiveMinimum" in schema:
        least = (
            math.floor(schema["exclusiveMinimum"]) + 1
            if schema["type"] == "integer"
            else schema["exclusiveMinimum"]
        )
    return {"least": least, "most": schema.get("exclusiveMaximum", most)}
