"""A model's classes are texts. These are the values that the texts stand for."""

import datetime as dt
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from ._columns import column_of, is_of
from ._native import Column, levels_of

PARSERS: dict[str | None, Callable[[str], object]] = {
    "bool": {"false": False, "true": True}.__getitem__,
    "int": int,
    "float": float,
    "Decimal": Decimal,
    "date": dt.date.fromisoformat,
    "datetime": dt.datetime.fromisoformat,
    "time": dt.time.fromisoformat,
    "timedelta": lambda seconds: dt.timedelta(seconds=float(seconds)),
}


@dataclass(frozen=True)
class Labels:
    """One value for each class, and the type of the series that they came from."""

    values: list[Any]
    dtype: Any = None

    @classmethod
    def of(
        cls, classes: list[str], target: Any, column: Column, spellings: list[str]
    ) -> Self:
        """Texts, if a class is none of the target's own values, as after ``recode``."""
        is_pandas = is_of(target, "pandas", "Series")
        try:
            if is_pandas and target.dtype.name not in ("str", "string"):
                is_category = target.dtype.name == "category"
                distinct = target.dtype.categories if is_category else target.unique()
                known = by_level(distinct, column_of(target.__class__(distinct)))
                return cls([known[name] for name in classes], target.dtype)
            if column.python_type == "str":
                known = by_level(spellings, Column.texts(list(spellings), "str"))
                values = [known[name] for name in classes]
            else:
                values = [PARSERS[column.python_type](name) for name in classes]
        except (KeyError, ValueError, ArithmeticError):
            return cls(classes)
        is_series = is_pandas or is_of(target, "polars", "Series")
        return cls(values, target.dtype if is_series else None)


def by_level(values: Iterable[Any], column: Column) -> dict[str | None, Any]:
    return dict(zip(levels_of(column), values, strict=True))
