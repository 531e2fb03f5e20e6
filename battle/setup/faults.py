"""Collects a file's faults, each with its place and likely cure."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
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


class FaultList:
    def __init__(self, file: str, data: dict[str, Any]) -> None:
        self.file, self._data = file, data
        self._faults: list[str] = []

    def add(self, where: Where, fault: str) -> None:
        self._faults.append(f"{self._name(where)}: {fault}")

    def raise_any(self) -> None:
        if faults := list(dict.fromkeys(self._faults)):
            more = [f"and {len(faults) - MOST_LISTED} more"] if len(faults) > MOST_LISTED else []
            raise Faults(self.file, faults[:MOST_LISTED] + more)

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
            keys = set(_keys(model.model_json_schema()))
            for error in errors:
                self.add([*where, *error["loc"]], _explain(error, keys))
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
        return " > ".join(names) or "the file"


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


def _keys(schema: Any) -> Iterator[str]:
    for part in [schema, *schema.get("$defs", {}).values()]:
        yield from part.get("properties", {})


def _explain(error: ErrorDetails, keys: set[str]) -> str:
    typed = json.dumps(error["input"], ensure_ascii=False, default=str)[:60]
    match error["type"]:
        case "extra_forbidden":
            key = str(error["loc"][-1])
            return (
                "belongs under another heading."
                if key in keys
                else f"is not a known key. {suggestion(key, keys)}"
            )
        case "missing":
            return "is missing. Add it."
        case "literal_error" | "enum" if _choices(error):
            return f"{typed} is not known. {suggestion(str(error['input']), _choices(error))}"
        case "value_error":
            return f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."
        case "string_pattern_mismatch":
            return f"{typed} holds a character that is not allowed, such as a line break. Remove it."
    message = re.sub(r"^(Input|List|String|Tuple) |,? after validation.*", "", error["msg"])
    for theirs, ours in (("valid integer", "whole number"), ("valid array", "list"), ("valid ", "")):
        message = message.replace(theirs, ours)
    return f"{message}, not {typed}."
