"""Check values against a schema, with one line for what is wrong."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hanner.errors import HannerError, unknown

Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, lt=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]


class Checked(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


M = TypeVar("M", bound=BaseModel)


def validate(schema: type[M], values: object) -> M:
    """Check values against a schema, and report the first fault in one line."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        faults = error.errors()
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            section: Any = schema
            for key in fault["loc"][:-1]:
                section = section.model_fields[key].annotation
            raise unknown("parameter", fault["loc"][-1], section.model_fields) from None
        if fault["type"] == "missing":
            raise HannerError(f"the parameter {name} is missing") from None
        cause = fault["msg"].removeprefix("Value error, ")
        if name:
            cause = f"the parameter {name} is {fault['input']!r}: {cause[0].lower()}{cause[1:]}"
        raise HannerError(cause) from None
