"""Puts the API's refusals in its OpenAPI description, which would otherwise promise only success."""

from typing import Any

from ninja import NinjaAPI

_WORDS = {"type": "string"}
_FIELDS = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["loc", "msg", "type"],
        "properties": {"loc": {"type": "array"}, "msg": _WORDS, "type": _WORDS},
    },
}


def _refusal(description: str, detail: dict[str, Any] = _WORDS) -> dict[str, Any]:
    schema = {"type": "object", "required": ["detail"], "properties": {"detail": detail}}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


_BAD_INPUT = _refusal("Bad input. `loc` names the field.", _FIELDS)
_OF_RECORDS = {401: _refusal("No working token."), 404: _refusal("Nothing that this token may see."), 422: _BAD_INPUT}
_OF_CALCULATORS = {
    413: _refusal("The body is too large."),
    422: _BAD_INPUT,
    429: _refusal("Too many calls. Retry-After gives the seconds to wait."),
}


class DescribedApi(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        described = super().get_openapi_schema(**options)
        for methods in described["paths"].values():
            for operation in methods.values():
                operation["responses"] |= _OF_RECORDS if "security" in operation else _OF_CALCULATORS
        return described
