"""Schemathesis on our own API: whatever is sent, the answer is a result or a refusal in the stated shape."""

import sys
from unittest.mock import Mock

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from battle.film.job import Filming, FilmJob
from battle.saved.chosen_sources import keep_sources
from tests.webui.skirmish import SETUP
from vision.sources import open_source
from vision.sources.usb import list_cameras

EXAMPLES = 6
MORE_EXAMPLES = {"edit_draft": 30}  # it takes two dozen kinds of edit
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def opener(monkeypatch, tmp_path):
    """Every source is one blank picture and no film is made, so no generated text names a file or a host."""
    Image.new("L", (64, 64)).save(blank := tmp_path / "blank.png")
    mocks = {
        open_source: Mock(return_value=open_source(blank)),
        keep_sources: Mock(),
        list_cameras: Mock(return_value=[]),
        FilmJob: Mock(**{"return_value.status.return_value": Filming(state="done")}),
    }
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("webui", "battle", "vision"):
            for real, mock in mocks.items():
                if getattr(module, real.__name__, None) is real:
                    monkeypatch.setattr(module, real.__name__, mock)
    return mocks[open_source]


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_no_request_is_met_with_a_fault(opener, app, open_games, server, client, umpire, served):
    umpire.open_fire()
    client.post("/api/draft", json={"rules": "retreat", "scenario": True}).raise_for_status()
    heard = set()

    def let_in(case, name):
        """Without this, nearly every request would be refused for having no such game."""
        if "game" in case.path_parameters:
            case.path_parameters["game"] = (
                open_games.create(served.battle.setup) if name == "delete_game" else served
            ).id
            case.query.pop("seat", None)
        body = case.body if isinstance(case.body, dict) else {}
        if "revision" in body:
            body["revision"] = None if name == "edit_draft" else open_games.open(served.id).battle.revision
        if name == "create_game" and body.get("sources"):
            body["setup"] = SETUP

    for found in schemathesis.openapi.from_dict(app.openapi()).get_all_operations():
        operation = found.ok()
        name = operation.definition.raw["operationId"]
        cases = st.one_of(
            [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        )

        @settings(
            max_examples=MORE_EXAMPLES.get(name, EXAMPLES),
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(case=cases)
        def send(name, case):
            let_in(case, name)
            reply = case.call_and_validate(base_url=server, checks=CHECKS, allow_redirects=False)
            heard.add((name, reply.status_code))

        send(name)
    assert heard >= {
        *[("declare", 400), ("view", 200), ("edit_draft", 200), ("list_plugged_cameras", 200)],
        *[("change_sources", 204), ("delete_game", 204), ("put_game_away", 204), ("make_film", 202)],
    }
    assert opener.called
