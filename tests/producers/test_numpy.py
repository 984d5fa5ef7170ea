"""NumPy through DLPack, in both directions."""

import ctypes as c
import itertools
import unittest
from typing import Any

import numpy as np
from library import DTYPES, LIBRARY, Array, View, call, pointer_in, view_of

NUMPY_DTYPES = [name for name in DTYPES if name != "bfloat16"]
TENSOR_OFFSET = 32  # Of dl_tensor in a DLManagedTensorVersioned.
WHOLE = (c.c_int64 * (5 + 3 * 64))()  # A tensor_slice with no entries.


def view_through_dlpack(array: Array) -> View:
    capsule = array.__dlpack__(max_version=(1, 0))
    managed = pointer_in(capsule, b"dltensor_versioned").value or 0
    view = View()
    call("tensor_view_from_dlpack", c.c_void_p(managed + TENSOR_OFFSET), view)
    return view


class Export:
    """Takes one array's worth of a variable to numpy.from_dlpack, which calls the deleter."""

    def __init__(self, variable: c.c_void_p, versioned: bool) -> None:
        self.name = b"dltensor_versioned" if versioned else b"dltensor"
        self.managed = c.c_void_p()
        function = "tensor_variable_to_dlpack" + ("" if versioned else "_unversioned")
        call(function, variable, c.byref(self.managed))

    def __dlpack__(self, **_: object) -> Any:
        new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
        return new_capsule(("PyCapsule_New", c.pythonapi))(self.managed, self.name, None)


def new_variable(dtype: str, shape: tuple[int, ...]) -> c.c_void_p:
    variable = c.c_void_p()
    code, rank, extents = c.c_int32(DTYPES[dtype]), c.c_int32(len(shape)), (c.c_int64 * 16)(*shape)
    call("tensor_variable_create", code, rank, extents, c.byref(variable))
    return variable


class Dlpack(unittest.TestCase):
    def test_an_array_is_viewed_in_place(self) -> None:
        for dtype in NUMPY_DTYPES:
            whole = np.arange(60).reshape(3, 4, 5).astype(dtype)
            for array in (whole, whole.T, whole[::-1, 1:, ::2], whole[1, 2, 3, ...], whole[:0]):
                view, copy = view_through_dlpack(array), np.zeros(array.shape, dtype)
                self.assertEqual(view.data, array.ctypes.data)
                call("tensor_view_strided_slice", view, WHOLE, view_of(copy), None)
                np.testing.assert_array_equal(copy, array)

    def test_a_variable_is_shared_and_outlived(self) -> None:
        shapes = ((), (0, 3), (2, 3, 4))
        for dtype, shape, versioned in itertools.product(NUMPY_DTYPES, shapes, (True, False)):
            variable = new_variable(dtype, shape)
            shared = np.from_dlpack(Export(variable, versioned))
            value = (np.arange(shared.size) + 1).reshape(shape).astype(dtype)
            call("tensor_strided_slice_assign", variable, WHOLE, view_of(value), None)
            LIBRARY.tensor_variable_destroy(variable)
            np.testing.assert_array_equal(shared, value, strict=True)

    def test_numpy_writes_to_a_variable(self) -> None:
        variable, result = new_variable("float32", (2, 2)), np.empty((2, 2), np.float32)
        np.from_dlpack(Export(variable, versioned=True))[1] = 5
        call("tensor_strided_slice", variable, WHOLE, view_of(result), None)
        LIBRARY.tensor_variable_destroy(variable)
        self.assertEqual(result.tolist(), [[0, 0], [5, 5]])
