"""The OpenAPI description, made from the endpoints' declarations and the messages' types."""

import inspect
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, get_args, get_origin

import msgspec

from splitdice.table.archive import Archive
from splitdice.text import listed
from splitdice.web.http.endpoints import Download, Endpoint
from splitdice.web.replies import Refusal

_ABOUT = """\
Play any splitdice game. The server rolls and decides; a client shows a seat's view and answers \
its prompts.

Updates are pushed on the WebSocket `/api/tables/{table}/live`. Send `Hello` first. After that, \
messages are `FromClient` and `FromServer`, all among the schemas below."""


def description(endpoints: Sequence[Endpoint], **on_socket: Any) -> dict[str, Any]:
    kinds = [Refusal, Archive, *on_socket.values()]
    for endpoint in endpoints:
        named = ("body", "query", "return", *_path_names(endpoint))
        kinds += [endpoint.hints[name] for name in named if name in endpoint.hints]
    kinds = [_held_by(kind) for kind in kinds]
    found, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(kinds, found, strict=True))
    components = {name: schemas[kind] for name, kind in on_socket.items()} | components
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        operation = _operation(endpoint, schemas, components)
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "splitdice", "version": version("splitdice"), "description": _ABOUT},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(
    endpoint: Endpoint, schemas: dict[Any, dict[str, Any]], components: dict[str, Any]
) -> dict[str, Any]:
    hints = endpoint.hints
    summary, _, details = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
    keys = f"Key: {listed(endpoint.roles, 'or')}." if endpoint.roles else "No key is needed."
    parameters = [
        {"name": name, "in": "path", "required": True}
        | {"schema": schemas[hints[name]] if name in hints else {"type": "string"}}
        for name in _path_names(endpoint)
    ]
    if "query" in hints:
        for name, schema in components[hints["query"].__name__]["properties"].items():
            # A query has no way to say null.
            plain = next((s for s in schema.get("anyOf", ()) if s != {"type": "null"}), schema)
            parameters.append({"name": name, "in": "query", "schema": plain})
    success: dict[str, Any] = {"description": "Done."}
    if hints["return"] is not type(None):
        success |= _content(schemas[_held_by(hints["return"])], endpoint.media_type)
    operation = {
        "operationId": endpoint.handler.__name__,
        "summary": summary,
        "description": f"{details}\n\n{keys}".strip(),
        "security": [{"key": []}] if endpoint.roles else [],
        "parameters": parameters,
        "responses": {
            str(endpoint.status): success,
            "4XX": {"description": "Refused.", **_content(schemas[Refusal])},
            "503": {"description": "The database failed.", **_content(schemas[Refusal])},
        },
    }
    if "body" in hints or "upload" in hints:
        operation["requestBody"] = {
            "required": True,
            **_content(schemas[hints.get("body", Archive)]),
        }
    return operation


def _held_by(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Download else kind


def _path_names(endpoint: Endpoint) -> list[str]:
    return re.findall(r"\{(\w+)\}", endpoint.path)


def _content(schema: dict[str, Any], media_type: str = "application/json") -> dict[str, Any]:
    return {"content": {media_type: {"schema": schema}}}
