"""One column of any library, with the kind that its type declares."""

import datetime as dt
import sys
from collections.abc import Callable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Column, arrow_columns, factorize, text_of

LARGEST_EXACT = 2**53
EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)

# A subclass comes before its base.
PYTHON_TYPES: dict[str, Any] = {
    "bool": bool | np.bool_,
    "timedelta": dt.timedelta | np.timedelta64,
    "int": Integral,
    "float": Real,
    "Decimal": Decimal,
    "datetime": dt.datetime | np.datetime64,
    "date": dt.date,
    "time": dt.time,
    "str": object,
}


def is_of(value: object, library: str, *names: str) -> bool:
    """Whether it has one of these types, without importing their library."""
    module = sys.modules.get(library)
    return module is not None and any(
        isinstance(value, getattr(module, name)) for name in names
    )


def column_of(values: Any) -> Column:
    if isinstance(values, Column):
        return values
    if is_of(values, "pandas", "Series", "Index", "Categorical"):
        return of_pandas(sys.modules["pandas"].Series(values, copy=False))
    if is_of(values, "polars", "Series"):
        return of_polars(values)
    if is_of(values, "pyarrow", "Array", "ChunkedArray"):
        return of_arrow(values)
    if isinstance(values, list | tuple):
        return of_objects(list(values))
    return of_numpy(np.asanyarray(values))


def only_column(table: Any) -> Column:
    [(_, column)] = arrow_columns(table.__arrow_c_stream__())
    return column


def of_arrow(values: Any) -> Column:
    return only_column(sys.modules["pyarrow"].table({"values": values}))


def of_polars(series: Any) -> Column:
    pl = sys.modules["polars"]
    # Arrow has no type for the first two, and Polars gives the third a form of its own.
    if series.dtype in (pl.Object, pl.Int128, pl.Null):
        return of_objects(series.to_list())
    if series.dtype.is_nested():
        return unsupported(len(series))
    # A frame's own stream would first copy its chunks into one.
    return only_column(series.to_frame().to_struct())


def of_pandas(series: Any) -> Column:
    """pandas' own Arrow stream needs pyarrow, which pandas itself does not."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return of_numpy(series.to_numpy())
    if getattr(dtype, "storage", None) == "python":
        return of_numpy(np.asarray(series))
    if dtype.name == "category":
        return coded(series.array.codes, column_of(dtype.categories), dtype.ordered)
    if getattr(dtype, "storage", None) == "pyarrow":
        return of_arrow(series.array)
    if dtype.kind == "M":
        return of_pandas(series.dt.tz_convert(None))
    if dtype.kind in "iuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if dtype.kind == "f":
            return Column.quantities(numbers, "float")
        if not (abs(numbers) >= LARGEST_EXACT).any():
            return Column.quantities(numbers, "int")
    codes, distinct = series.factorize()
    return of_distinct(list(distinct), codes)


def of_numpy(array: NDArray[Any]) -> Column:
    if array.ndim != 1:
        raise ValueError(f"a column must have one dimension, not {array.ndim}")
    kind = array.dtype.kind
    if kind in "UST" or np.ma.is_masked(array):
        return of_objects(array.tolist())
    if kind == "O":
        # Rows mostly share a few objects, which their addresses tell apart fastest.
        objects = np.ascontiguousarray(array)
        places, rows = factorize(np.frombuffer(objects.data, np.uintp))
        shared = objects[np.frombuffer(rows, np.int32)]
        return of_objects(shared.tolist(), np.frombuffer(places, np.int32))
    if kind == "b":
        return coded(array, Column.texts(["false", "true"], "bool"))
    if kind in "iuf":
        is_single = kind == "f" and array.itemsize == 4
        native = array.dtype.newbyteorder("=") if is_single or kind != "f" else "f8"
        numbers = np.require(array, native, ["ALIGNED"])
        return Column.quantities(numbers, "float" if kind == "f" else "int")
    if kind == "M":
        return Column.quantities(in_seconds(array), "datetime")
    if kind == "m":
        return Column.quantities(array / np.timedelta64(1, "s"), "timedelta")
    return unsupported(len(array))


def in_seconds(moments: NDArray[np.datetime64]) -> NDArray[np.float64]:
    """Whole seconds go apart, since an f64 cannot hold so many nanoseconds."""
    whole, second = moments.astype("M8[s]"), np.timedelta64(1, "s")
    seconds: NDArray[np.float64] = (whole - np.datetime64(0, "s")) / second
    seconds += (moments - whole) / second
    return seconds


def of_objects(values: list[object], rows: NDArray[np.int32] | None = None) -> Column:
    """``rows`` has each row's index among the values, unless each has its own."""
    try:
        places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    except TypeError:
        return unsupported(len(values if rows is None else rows))
    codes = np.fromiter(map(places.__getitem__, values), np.int32, len(values))
    return of_distinct(list(places), codes if rows is None else codes.take(rows))


def of_distinct(distinct: list[Any], codes: NDArray[np.integer[Any]]) -> Column:
    """Quantities if the objects are all of one sort, and else levels. -1 is missing."""
    distinct = [None if is_missing(value) else value for value in distinct]
    name = common_type({type(value) for value in distinct if value is not None})
    if name == "int" and any(abs(it or 0) >= LARGEST_EXACT for it in distinct):
        digits = [None if it is None else str(it) for it in [*distinct, None]]
        return Column.texts([digits[code] for code in codes], name)
    if name not in QUANTITIES:
        texts = [None if value is None else level_text(value) for value in distinct]
        return coded(codes, Column.texts(texts, name))
    quantity = QUANTITIES[name]
    numbers = [np.nan if value is None else quantity(value) for value in distinct]
    return Column.quantities(np.array([*numbers, np.nan])[codes], name)


def is_missing(value: object) -> bool:
    """NaN, NaT and pandas' NA do not equal themselves."""
    is_itself: object = value == value  # noqa: PLR0124
    return value is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)


def common_type(types: set[type]) -> str:
    names = {
        next(name for name, base in PYTHON_TYPES.items() if issubclass(type_, base))
        for type_ in types
    }
    if len(names) == 1:
        return names.pop()
    if names <= {"int", "float", "Decimal"}:
        return "float"
    return "datetime" if names == {"date", "datetime"} else "str"


def level_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return text_of(value)


def seconds_since_1970(moment: dt.date | np.datetime64) -> float:
    if isinstance(moment, np.datetime64):
        return float(in_seconds(np.array([moment]))[0])
    if not isinstance(moment, dt.datetime):
        moment = dt.datetime.combine(moment, dt.time())
    return (moment.replace(tzinfo=moment.tzinfo or dt.UTC) - EPOCH).total_seconds()


QUANTITIES: dict[str, Callable[[Any], float]] = {
    "int": float,
    "float": float,
    "Decimal": float,
    "date": seconds_since_1970,
    "datetime": seconds_since_1970,
    "time": lambda at: seconds_since_1970(dt.datetime.combine(EPOCH, at, None)),
    "timedelta": lambda span: float(np.timedelta64(span) / np.timedelta64(1, "s")),
}


def coded(codes: NDArray[Any], categories: Column, is_ordered: bool = False) -> Column:
    return Column.categories(np.asarray(codes, np.int32), categories, bool(is_ordered))


def unsupported(rows: int) -> Column:
    return Column.texts([None] * rows, None)
