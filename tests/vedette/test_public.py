"""`public.txt` is what releases have promised. A line may be added or gain an item, and never lose one."""

import inspect
import json
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

from typer.main import get_command

import vedette
from vedette.main import app
from webui.app import create_app
from webui.open_games import OpenGames

NAMES = (
    *("battle.setup:load_setup", "battle.setup:parse_setup", "battle.setup:dump_setup"),
    *("battle.survey:survey", "battle.report:report"),
)
PAGES_OWN_TAGS = {"set-up", "live"}
PAGES_OWN_ROUTES = {"/api/demos/{key}/picture", "/api/games/{game}/sound"}
PAGES_OWN_FIELDS = {
    "tools",
    "overlay",
    "marks",
    "spotlight",
    "intent",
    "reading",
    "evidence",
    "guides",
    "can_refocus",
    "announcements",
    "firing_at",
    "doing",
    "parts",
    "by_eye",
    "unasked",
}


def commands():
    for name, command in get_command(app).commands.items():
        flags = [
            flag
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
            if "-" in flag
        ]
        yield f"vedette {name}", flags


def models_in(part):
    return re.findall(r"#/components/schemas/([\w-]+)", json.dumps(part))


def routes_and_their_models():
    document, waiting, models = create_app(OpenGames(list)).openapi(), [], {}
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            if path not in PAGES_OWN_ROUTES and not PAGES_OWN_TAGS & set(route["tags"]):
                queries = [each["name"] for each in route.get("parameters", []) if each["in"] == "query"]
                yield f"{method.upper()} {path}", queries
                waiting += models_in(route)
    while waiting:
        if (name := waiting.pop()) not in models:
            fields = document["components"]["schemas"][name].get("properties", {})
            models[name] = {key: field for key, field in fields.items() if key not in PAGES_OWN_FIELDS}
            waiting += models_in(models[name])
    yield from ((f"model {name}", fields) for name, fields in models.items())


def functions():
    for name in NAMES:
        yield f"python {name}", inspect.signature(pkgutil.resolve_name(name)).parameters


def surface():
    parts = [*commands(), *routes_and_their_models(), *functions()]
    return sorted(" ".join([f"{name}:", *items]) for name, items in parts)


def test_the_public_surface_is_as_promised():
    assert surface() == Path(__file__).with_name("public.txt").read_text(encoding="utf-8").splitlines()


def routes_in(manual):
    """In a row's first cell, a lone method shares the next path, and a lone path has the last methods."""
    for under, rows in re.findall(r"\| Under `(.+?)`.*\n.*\n((?:\|.*\n)+)", manual):
        waiting, methods = [], []
        for item in re.findall("`(.+?)`", " ".join(row.split("|")[1] for row in rows.splitlines())):
            *given, path = item.split()
            if path.isupper():
                waiting.append(path)
                continue
            if given:
                methods, waiting = [*waiting, *given], []
            yield from (f"{method} {re.sub('/[A-Z]+', '/*', f'{under}/{path}')}" for method in methods)


def test_the_manual_promises_just_those_routes_and_fields():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    routes = {re.sub(r"{\w+}", "*", name) for name, _ in routes_and_their_models() if "/api/" in name}
    assert set(routes_in(manual)) == routes
    exceptions = manual.partition("## Public routes")[2].partition("| Under")[0]
    assert set(re.findall("`(.+?)`", exceptions)) == PAGES_OWN_FIELDS


def test_import_vedette_offers_the_same_objects_as_their_first_paths():
    paths = [*NAMES, "rules.errors:Refused", "calibration.errors:PictureError"]
    promised = {path.partition(":")[2]: pkgutil.resolve_name(path) for path in paths}
    assert {name: getattr(vedette, name) for name in vedette.__all__} == promised
    assert promised.keys() <= set(dir(vedette))
    assert not hasattr(vedette, "Battle")


def test_import_vedette_loads_nothing_until_a_name_is_used():
    code = (
        "import sys, vedette; sys.exit(bool({'battle', 'rules', 'numpy', 'pydantic'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manuals_python_locates_stands(capsys, monkeypatch):
    monkeypatch.chdir(root := Path(__file__).parents[2])
    manual = (root / "docs" / "commands.md").read_text(encoding="utf-8")
    exec(manual.partition("```python")[2].partition("```")[0], {})
    assert re.fullmatch(r"([\w-]+: [\d.]+, [\d.]+ ± 0\.\d\d in\n){10,}", capsys.readouterr().out)
