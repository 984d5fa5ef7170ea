"""The ops on tensors."""

import math
from functools import partial

import gbtkit
import ml_dtypes
import numpy as np
from checks import REFUSALS, all_or_nothing, attempt, expect
from gbtkit import Slice, Variable

MASKS = ["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"]


def counting(shape, first=0):
    return np.arange(first, first + math.prod(shape), dtype=np.int32).reshape(shape)


def run_slice(case):
    array = counting(case["shape"])
    variable = Variable.wrap(array)
    masks = {mask: case[mask] for mask in MASKS}
    index = Slice.from_masks(case["begin"], case["end"], case["strides"], **masks)
    try:
        result = variable[index]
    except REFUSALS:
        # A scalar fills any slice, so only the slice can be why this is refused.
        all_or_nothing(array.tobytes, variable.assign, index, -1)
        raise AssertionError("the slice cannot be read, but was assigned to") from None
    if case.get("error"):
        return
    expect("result_shape", result.shape, case["result_shape"])
    expect("positions", result.ravel(), case["positions"])
    value, wanted = counting(result.shape, array.size), array.flatten()
    wanted[case["positions"]] = value.ravel()
    variable[index] = value
    expect("the assigned tensor", array.ravel(), wanted)


def source_of(case, array):
    """The case's slice of the tensor, which shares its memory, as NumPy cuts it."""
    index = []
    for entry in filter(None, map(str.strip, case["source_index"].split(","))):
        if entry in ("...", "None"):
            index.append(... if entry == "..." else None)
        else:
            parts = [int(part) if part.strip() else None for part in entry.split(":")]
            index.append(slice(*parts) if len(parts) > 1 else parts[0])
    return array[*index, *[...] * (... not in index)]


def run_assign(case):
    array = counting(case["shape"])
    value = (
        source_of(case, array)
        if "source_index" in case
        else counting(case.get("value_shape", []), 1000)
    )
    index, broadcast = Slice.parse(case["index"]), case.get("broadcast", False)
    all_or_nothing(array.tobytes, Variable.wrap(array).assign, index, value, broadcast=broadcast)
    if not case.get("error"):
        expect("result", array.ravel(), case["result"])


def update(case, on_variable):
    def tensor(data, shape):
        dtype = ml_dtypes.bfloat16 if case["dtype"] == "bfloat16" else case["dtype"]
        return np.frombuffer(bytearray.fromhex(case[data]), dtype).reshape(case[shape])

    result = array = tensor("bytes", "shape")
    op = case["op"]
    call = getattr(Variable.wrap(array), op) if on_variable else partial(getattr(gbtkit, op), array)
    if op == "add":
        where = Slice.parse(case["index"])
    else:
        where = np.array(case["indices"], case["indices_dtype"]).reshape(case["indices_shape"])
    if op == "gather":
        result = call(where)
    else:
        value = (
            source_of(case, array)
            if "source_index" in case
            else tensor("value_bytes", "value_shape")
        )
        all_or_nothing(array.tobytes, call, where, value, broadcast=case.get("broadcast", False))
    if not case.get("error"):
        expect("result_shape", result.shape, case["result_shape"])
        expect("result_bytes", result.tobytes().hex(), case["result_bytes"])


def run_update(case):
    attempt(case, update, case, False)
    update(case, True)
