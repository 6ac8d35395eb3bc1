"""The API's reference, written out from its OpenAPI description. It needs no script, so the strict policy holds."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.api.calculators import api
from portal.shared.rules import public

Schema = dict[str, Any]
_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "more than", "maximum": "at most", "maxLength": "length at most"}


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(dict.fromkeys(map(_type, options)))
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    if schema.get("type") == "array":
        items = schema.get("prefixItems") or [schema.get("items", {})]
        return f"list of {', '.join(map(_type, items))}"
    name = schema.get("format") or schema.get("type", "any")
    bounds = ", ".join(f"{words} {schema[key]:,.12g}" for key, words in _BOUNDS.items() if key in schema)
    return f"{name} ({bounds})" if bounds else str(name)


def _field(name: str, schema: Schema, required: bool) -> dict[str, Any]:
    default = schema.get("default")
    return {
        "name": name,
        "type": _type(schema),
        "required": required,
        "default": "" if default in (None, "") else json.dumps(default),
        "description": schema.get("description", ""),
    }


def _body(part: Schema) -> str:
    return next((_type(content["schema"]) for content in part.get("content", {}).values()), "")


def _operation(path: str, method: str, operation: Schema) -> dict[str, Any]:
    return {
        **{name: operation.get(name, "") for name in ("operationId", "summary", "description", "security")},
        "path": path,
        "method": method.upper(),
        "fields": [_field(each["name"], each["schema"], each["required"]) for each in operation.get("parameters", [])],
        "takes": _body(operation.get("requestBody", {})),
        "gives": next(map(_body, operation["responses"].values())),
    }


def _shape(name: str, schema: Schema) -> dict[str, Any]:
    required = schema.get("required", [])
    fields = [_field(key, each, key in required) for key, each in schema.get("properties", {}).items()]
    return {"name": name, "fields": fields, "type": _type(schema), "description": schema.get("description", "")}


@public
def reference(request: HttpRequest) -> HttpResponse:
    described = api.get_openapi_schema()
    operations = [_operation(path, *each) for path, methods in described["paths"].items() for each in methods.items()]
    context = {
        "operations": sorted(operations, key=lambda each: not each["security"]),
        "shapes": [_shape(*each) for each in sorted(described["components"]["schemas"].items())],
    }
    return render(request, "api/reference.html", context)
