"""Schemathesis on our own API: whatever is sent, the answer is a result or a refusal in the stated shape."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

# These would open whatever cameras, files or addresses they were given, or end the game under the others.
LEFT_OUT = {
    *("create_game", "change_sources", "edit_draft", "list_plugged_cameras"),
    *("delete_game", "put_game_away", "make_film"),
}


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_no_request_is_met_with_a_fault(app, server, umpire, room):
    umpire.open_fire()
    schema = schemathesis.openapi.from_dict(app.openapi())
    operations = [found.ok() for found in schema.get_all_operations()]
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    heard = set()
    for operation in operations:
        if operation.definition.raw["operationId"] in LEFT_OUT:
            continue

        @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])
        )
        def send(case):
            # Without these, nearly every request would stop at the door.
            if "game" in case.path_parameters:
                case.path_parameters["game"] = room.id
                case.query.pop("seat", None)
            if isinstance(case.body, dict) and "revision" in case.body:
                case.body["revision"] = room.battle.revision
            reply = case.call_and_validate(base_url=server, checks=checks, allow_redirects=False)
            heard.add((case.path, reply.status_code))

        send()
    reached_the_rules = {("/api/games/{game}/declare", 400), ("/api/games/{game}/view", 200)}
    assert reached_the_rules <= heard
