"""numpy's and pandas's values as Python's own. Neither is imported: a value of theirs means they are."""

import sys
from math import nan
from typing import Any


def ordinary(value: Any) -> Any:
    """An array is a list, and a table is a dict of its labels and values. Items stay as they are."""
    if type(value).__module__ == "builtins" or not (numpy := sys.modules.get("numpy")):
        return value
    if isinstance(value, numpy.ndarray | numpy.generic):
        if value.dtype.kind in "Mm":  # nanoseconds would come out as a bare int
            value = value.astype(value.dtype.str.replace("ns", "us"))
        return value.tolist()
    return _from_pandas(value, sys.modules["pandas"]) if "pandas" in sys.modules else value


def _from_pandas(value: Any, pandas: Any) -> Any:
    if isinstance(value, pandas.DataFrame):
        rows = list(map(list, value.itertuples(index=False, name=None)))
        return {"columns": value.columns.tolist(), "index": value.index.tolist(), "values": rows}
    if isinstance(value, pandas.Series):
        return {"index": value.index.tolist(), "values": value.tolist()}
    if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return value.tolist()
    if value is pandas.NA or value is pandas.NaT:
        return nan
    if isinstance(value, pandas.Timestamp):
        return value.to_pydatetime(warn=False)
    return value.to_pytimedelta() if isinstance(value, pandas.Timedelta) else value
