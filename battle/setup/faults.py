"""Collects a file's faults, each with its place and likely cure."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules.errors import Faults

Model = TypeVar("Model", bound=BaseModel)
Where = Sequence[str | int]
MOST_LISTED = 50


def spelt_as(word: str, words: Iterable[str]) -> str | None:
    """The one of `words` that differs from `word` only in letter case, spaces, hyphens and underscores."""

    def plain(text: str) -> str:
        return re.sub(r"[\s_-]+", "", text).casefold()

    known = list(words)
    return word if word in known else next((each for each in known if plain(each) == plain(word)), None)


def suggestion(word: str, words: Iterable[str]) -> str:
    known = sorted(words)
    close = spelt_as(word, known) or next(iter(difflib.get_close_matches(word.casefold(), known, 1)), None)
    return (
        f'Did you mean "{close}"?' if close else f"Use one of: {', '.join(known)}." if known else "Remove it."
    )


def checked(model: type[Model], data: dict[str, Any], name: str) -> Model:
    """The data as a model, or else `Faults`."""
    faults = FaultList(name, data)
    parsed = faults.parse(model, data)
    faults.raise_any()
    assert parsed is not None
    return parsed


class FaultList:
    def __init__(self, file: str, data: dict[str, Any]) -> None:
        self.file, self._data = file, data
        self._faults: list[str] = []

    def add(self, where: Where, fault: str) -> None:
        """A check that finds several faults gives each an indented line."""
        self._faults += (f"{self._name(where)}: {fault}" if where else fault).split("\n  ")

    def raise_any(self) -> None:
        if faults := list(dict.fromkeys(self._faults)):
            if len(faults) > MOST_LISTED:
                faults[MOST_LISTED - 1] += "\n  There are more besides."
            raise Faults(self.file, faults[:MOST_LISTED])

    def word(self, where: Where, word: str, words: Iterable[str]) -> str:
        """The known word that was meant, noting a fault if there is none."""
        known = list(words)
        if meant := spelt_as(word, known):
            return meant
        self.add(
            where,
            f'"{word}" is not known. {suggestion(word, known)}'
            if word
            else f"is missing. {suggestion('', known)}",
        )
        return word

    def parse(self, model: type[Model], data: Any, where: Where = (), *, quiet: bool = False) -> Model | None:
        """The data as a model, or None with its faults noted. Strict, so that `true` is never read as 1."""
        text = json.dumps(data, default=str)
        while True:
            try:
                return model.model_validate_json(text, strict=True)
            except ValidationError as problem:
                errors, data = problem.errors(), json.loads(text)
            if not [error for error in errors if _respell(data, error)]:
                break
            text = json.dumps(data)
        if not quiet:
            for error in errors[: MOST_LISTED + 1]:
                place = [step for step in error["loc"] if step != "[key]"]
                self.add([*where, *place], _explain(error, model))
        return None

    def _name(self, where: Where) -> str:
        """A place such as `units "line-1" > stands 2 > size`."""
        names: list[str] = []
        data: Any = self._data
        for step in where:
            data = _child(data, step)
            if isinstance(step, int) and names:
                known = data.get("id") if isinstance(data, dict) else None
                names[-1] += f' "{known}"' if isinstance(known, str) and known else f" {step + 1}"
            else:
                names.append(str(step))
        return " > ".join(names)


def _child(data: Any, step: str | int) -> Any:
    try:
        return data[step]
    except (LookupError, TypeError):
        return None


def _choices(error: ErrorDetails) -> list[str]:
    return re.findall(r"'([^']*)'", str(error.get("ctx", {}).get("expected", "")))


def _respell(data: Any, error: ErrorDetails) -> bool:
    """Mend a fixed word that was typed in another case or with stray spaces."""
    typed = error["input"]
    if error["type"] not in ("literal_error", "enum") or not isinstance(typed, str) or not error["loc"]:
        return False
    for step in error["loc"][:-1]:
        data = _child(data, step)
    meant = spelt_as(typed, _choices(error))
    if meant in (None, typed) or _child(data, error["loc"][-1]) != typed:
        return False
    data[error["loc"][-1]] = meant
    return True


@cache
def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()


def _keys_at(part: Any, where: Where, shared: dict[str, Any]) -> Iterator[str]:
    """The keys that a JSON schema allows at a place."""
    if not isinstance(part, dict):
        return
    if "$ref" in part:
        part = shared[part["$ref"].rpartition("/")[2]]
    for choice in part.get("anyOf", ()):
        yield from _keys_at(choice, where, shared)
    named = part.get("properties", {})
    if not where:
        yield from named
    else:
        inner = named.get(where[0]) or part.get("items") or part.get("additionalProperties")
        yield from _keys_at(inner, where[1:], shared)


def _unknown_key(where: Where, schema: dict[str, Any]) -> str:
    key, shared = str(where[-1]), schema.get("$defs", {})
    if any(key in part.get("properties", {}) for part in [schema, *shared.values()]):
        return "belongs under another heading. Move it there."
    return f"is not a known key. {suggestion(key, _keys_at(schema, where[:-1], shared))}"


def _only_quoted(error: ErrorDetails) -> bool:
    """Whether a number, true or false was written as text."""
    pattern = {"bool_type": "true|false", "float_type": r"-?\d{1,9}(\.\d{1,9})?"}.get(
        error["type"], r"-?\d{1,9}"
    )
    wants_words = error["type"] == "literal_error" and _choices(error)
    return (
        not wants_words
        and isinstance(error["input"], str)
        and bool(re.fullmatch(pattern, error["input"].strip()))
    )


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    typed = json.dumps(error["input"], ensure_ascii=False, default=str)[:60]
    match error["type"]:
        case "extra_forbidden":
            return _unknown_key(error["loc"], _schema(model))
        case "list_type" if isinstance(error["input"], dict):
            return "should be a list. In TOML, give its heading double brackets, as in [[terrain]]."
        case "list_type" if isinstance(error["input"], str):
            items = [item.strip() for item in error["input"][:60].split(",")]
            return f"should be a list. Write {json.dumps(items, ensure_ascii=False)}, not {typed}."
        case "float_type" if share := re.fullmatch(r"(\d{1,2}) ?%", str(error["input"])):
            return f"should be a number. Write {int(share[1]) / 100:g}, not {typed}."
        case "model_type" | "dict_type":
            return f"should be one heading with keys under it, in single brackets, not {typed}."
        case "too_long" if isinstance(error["input"], list):
            return f"should have at most {error['ctx']['max_length']} items, not {len(error['input'])}."
        case "int_type" | "float_type" | "bool_type" | "literal_error" if _only_quoted(error):
            return f"should have no quotes. Write {error['input'].strip()}, not {typed}."
        case "missing":
            return "is missing. Add it."
        case "literal_error" | "enum" if _choices(error):
            return f"{typed} is not known. {suggestion(str(error['input']), _choices(error))}"
        case "value_error":
            return f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."
        case "string_pattern_mismatch":
            return f"{typed} holds a character that is not allowed, such as a line break. Remove it."
    message = re.sub(r"^(Input|List|String|Tuple) |,? after validation.*", "", error["msg"])
    for theirs, ours in (
        ("valid integer", "whole number"),
        ("valid array", "list"),
        ("a valid string", "text in quotes"),
        ("valid ", ""),
    ):
        message = message.replace(theirs, ours)
    return f"{message}, not {typed}."
