"""Schemathesis sends what the description allows and much that it does not."""

import json
import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from splitdice.web.app import ENDPOINTS
from tests.web.people import Host

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
seeded = settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def schema(server):
    with Host(server) as host:
        return schemathesis.openapi.from_dict(host.http.get("/api/openapi.json").json())


@pytest.mark.parametrize(
    ("endpoint", "mode"),
    [
        pytest.param(endpoint, mode, id=f"{endpoint.handler.__name__}-{mode.value}")
        for endpoint in ENDPOINTS
        for mode in GenerationMode
        if mode is GenerationMode.POSITIVE or {"body", "query", "upload"} & endpoint.hints.keys()
    ],
)
def test_any_request_gets_a_described_result_or_refusal(host, schema, endpoint, mode):
    operation = schema[endpoint.path][endpoint.method]
    gm, ann, _ = host.table()
    ann.answer("B2 B3 R3 R5")
    keys = {"owner": host.server.owner_key, "invite": gm.link("invite").key, "seat": ann.key}
    key = next((keys[role] for role in endpoint.roles if role in keys), gm.key)
    given_path = {"table": gm.table} if "{table}" in endpoint.path else {}

    @seeded
    @given(operation.as_strategy(generation_mode=mode, path_parameters=given_path or None))
    def attempt(case):
        case.path_parameters = {**(case.path_parameters or {}), **given_path}
        headers = {"Authorization": f"Bearer {key}"}
        case.call_and_validate(base_url=host.server.url, headers=headers, checks=CHECKS)

    attempt()


ODD_TEXT = st.text(max_size=12) | st.sampled_from(["1", "B1 R1", "\x00", "9" * 5000, "\ud800"])
ODD_FIELD = ODD_TEXT | st.integers() | st.lists(ODD_TEXT, max_size=2)


@pytest.mark.parametrize("game", ["the-village", "stakes", "cosmic-balance", "force-dice"])
def test_odd_answers_to_real_prompts_are_taken_or_refused(host, game):
    """Random requests seldom name a prompt on offer, so these start from the view."""
    people = host.table(game, ["Ann", "Bo", "Cy"])
    offers = [(person, prompt) for person in people for prompt in person.view()["prompts"]]

    @settings(seeded, max_examples=40)
    @given(st.sampled_from(offers), st.data())
    def attempt(offer, data):
        person, prompt = offer
        fields = {field["id"]: ODD_FIELD for field in prompt.get("fields", ())}
        value = data.draw(ODD_FIELD | st.fixed_dictionaries(fields))
        move = {"type": "answer", "request": os.urandom(8).hex(), "prompt": prompt["id"]}
        reply = person.send("POST", "/moves", content=json.dumps(move | {"value": value}))
        assert reply.status_code in (200, 400, 401, 404, 422), reply.text

    attempt()
