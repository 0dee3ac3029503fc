"""The values of numpy, pandas and `collections` as Python's plain ones.

Neither package is imported: a value of theirs means that it has been.
"""

import sys
from collections import Counter, OrderedDict, defaultdict
from math import nan
from typing import Any


def ordinary(value: Any) -> Any:
    """An array is a list, and a table is a dict of its labels and values. Items stay as they are."""
    kind = type(value)
    if kind.__module__ == "builtins":
        return value
    if kind in (Counter, OrderedDict, defaultdict):
        return dict(value)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return tuple(value)
    if not (numpy := sys.modules.get("numpy")):
        return value
    if isinstance(value, numpy.ndarray | numpy.generic):
        if value.dtype.kind in "Mm":  # nanoseconds would come out as a bare int
            value = value.astype(value.dtype.str.replace("ns", "us"))
        elif value.dtype.kind in "fc":  # a long double would come out as itself
            value = value.astype(float if value.dtype.kind == "f" else complex)
        return value.tolist()
    return _from_pandas(value, sys.modules["pandas"]) if "pandas" in sys.modules else value


def is_table(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _from_pandas(value: Any, pandas: Any) -> Any:
    if isinstance(value, pandas.DataFrame):
        rows = list(map(_with_gaps, value.itertuples(index=False, name=None)))
        return {"columns": value.columns.tolist(), "index": value.index.tolist(), "values": rows}
    if isinstance(value, pandas.Series):
        labels, values = value.index.tolist(), _with_gaps(value.tolist())
        is_unlabelled = all(type(label) is int and label == n for n, label in enumerate(labels))
        return values if is_unlabelled else {"index": labels, "values": values}
    if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return value.tolist()
    if value is pandas.NA or value is pandas.NaT:
        return nan
    if isinstance(value, pandas.Timestamp):
        return value.to_pydatetime(warn=False)
    return value.to_pytimedelta() if isinstance(value, pandas.Timedelta) else value


def _with_gaps(items: Any) -> list[Any]:
    """Whether a table's gap is None or nan depends on the dtype, and on the release of pandas."""
    return [nan if item is None else item for item in items]
