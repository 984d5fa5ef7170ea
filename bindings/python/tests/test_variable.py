import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import gbtkit
import numpy as np
import pytest
from gbtkit import Slice, Variable
from numpy.testing import assert_array_equal

DTYPES = [np.dtype(code) for code in "bhiqBHIQefdFD"]
BOUNDS = [None, -(2**70), -3, -1, 0, 1, 2, 9, 2**70]


def random_index(random):
    def entry():
        start, stop = random.choice(np.array(BOUNDS, object), 2)
        step = random.choice(np.array([None, -2, -1, 2, 2**70], object))
        choices = [None, ..., random.integers(-4, 4), *[slice(start, stop, step)] * 3]
        return choices[random.integers(len(choices))]

    return tuple(entry() for _ in range(random.integers(5)))


@pytest.mark.parametrize("dtype", DTYPES)
def test_indexing_agrees_with_numpy(dtype):
    random = np.random.default_rng(dtype.num)
    for _ in range(300):
        array = random.integers(0, 50, (3, 4, 5)).astype(dtype)
        variable, index = Variable(array), random_index(random)
        try:
            expected = array[index]
        except IndexError:
            with pytest.raises((IndexError, ValueError)):
                variable[index]
            continue
        assert isinstance(variable[index], type(expected))
        assert_array_equal(variable[index], expected, strict=True)
        shape = expected.shape[random.integers(expected.ndim + 1) :]
        value = random.integers(0, 5, shape).astype(dtype)
        for target in array, variable:
            target[index] += value
            target[index] *= 2
            target[index] -= value
        assert_array_equal(variable, array, strict=True)
        array[index] = variable[index] = value
        assert_array_equal(variable, array, strict=True)


@pytest.mark.parametrize("index", [[0, 1], np.array([0]), True, np.True_, 0.0, "a", 3, (0, 0)])
def test_an_index_that_is_not_basic_or_is_out_of_range(index):
    with pytest.raises(IndexError):
        Variable([1, 2, 3])[index]


def test_an_index_as_text_or_masks():
    variable = Variable(np.arange(6).reshape(2, 3))
    assert variable[Slice.parse("1, ::-1")].tolist() == [5, 4, 3]
    assert variable[Slice.from_masks([1], [0], [1], shrink_axis_mask=1)].tolist() == [3, 4, 5]


def test_a_value_is_cast_unless_that_changes_an_integer():
    variable = Variable.zeros(2, np.uint8)
    variable[:] = [[1.0, 255.0]]
    for wrong in 1.5, -1, np.array([0, 256]), np.nan, 1j, "1", None, [1, 2, 3]:
        with pytest.raises((TypeError, ValueError, OverflowError)):
            variable[:] = wrong
    variable += 1
    variable -= np.array([3, 0])
    assert variable[:].tolist() == [255, 0]


def test_threads_lose_no_update():
    variable = Variable.zeros((3, 50), np.int64)

    def work(_):
        for _ in range(300):
            variable[0, 0] += 1
            variable[0, :] += np.arange(50)
            variable[1:] -= 2
            variable.scatter_add([2, 2], 1)
            assert len(set(variable[1].tolist())) == 1  # No read is torn.

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert (variable[:] / 1200).tolist() == [[1, *range(1, 50)], [-2] * 50, [0] * 50]


@pytest.mark.parametrize("index", [0, slice(0, 1)])
def test_a_snapshot_is_a_value(index):
    variable = Variable([10, 20])
    before = after = variable[index]
    after += 1
    assert (before, after, variable[0]) == (10, 11, 10)
    variable[index] = 0
    assert before == 10
    variable[index] = after  # This thread has written since, so it is a plain assignment.
    variable[index] = after
    assert variable[0] == 11
    moved = variable[index]
    moved += 1
    variable[1:] = moved
    twice = variable[index]
    twice += 1
    twice += 1
    variable[index] = twice
    assert variable[:].tolist() == [13, 12]


def test_a_snapshot_keeps_its_operand_and_refuses_writes():
    variable, operand = Variable(np.zeros((2, 2))), np.ones(2)
    row = variable[0]
    row += operand
    operand[:] = 7
    variable[0] = row
    with pytest.raises(ValueError, match="read-only"):
        variable[1][0] = 5
    assert variable[:].tolist() == [[1, 1], [0, 0]]
    assert type(row + 1) is type(pickle.loads(pickle.dumps(row))) is np.ndarray
    assert (repr(row), repr(variable[0, 0])) == ("array([1., 1.])", "np.float64(1.0)")
    assert type(row.sum()) is type(pickle.loads(pickle.dumps(variable[0, 0]))) is np.float64


@pytest.mark.parametrize("dtype", DTYPES)
def test_rows_agree_with_numpy_on_variables_and_arrays(dtype):
    random = np.random.default_rng(dtype.num)
    expected = random.integers(0, 9, (7, 3)).astype(dtype)
    variable, array = Variable(expected), np.asfortranarray(expected)
    indices = random.integers(0, 7, (4, 5)).astype(np.uint16)
    updates = random.integers(0, 9, (4, 5, 3)).astype(dtype)

    np.add.at(expected, indices, updates)
    expected[[1, 1]] = updates[0, :2]
    expected[1:] += expected[:-1].copy()
    variable.scatter_add(indices, updates)
    variable.scatter([1, 1], updates[0, :2])
    variable.add(np.s_[1:], variable[:-1])
    gbtkit.scatter_add(array, indices, updates)
    gbtkit.scatter(array, [1, 1], updates[0, :2])
    gbtkit.add(array, np.s_[1:], array[:-1])
    assert_array_equal(variable.gather(indices), expected[indices], strict=True)
    assert_array_equal(gbtkit.gather(array, indices), expected[indices], strict=True)
    assert variable.gather([]).shape == (0, 3)


def test_bad_rows_are_refused_before_any_is_written():
    variable = Variable.zeros(3)
    for indices, exception in ([0, 3], IndexError), ([0, -1], IndexError), ([True], TypeError):
        with pytest.raises(exception):
            variable.scatter(indices, 1)
    assert not variable[:].any()
    with pytest.raises(ValueError, match="read-only"):
        gbtkit.scatter(variable[:], [0], 1)


@pytest.mark.parametrize("dtype", [bool, *DTYPES])
def test_dlpack_shares_memory_that_outlives_the_variable(dtype):
    variable = Variable.zeros((2, 2), dtype)
    shared, apart = (
        np.from_dlpack(variable),
        [np.asarray(variable), np.from_dlpack(variable, copy=True)],
    )
    shared[0] = variable[1, 0] = 1
    assert variable[0, 1] == 1
    del variable
    assert shared.tolist() == [[1, 1], [1, 0]]
    assert not np.any(apart)


def test_wrap_uses_the_array_and_the_constructor_copies_it():
    array = np.zeros(4)
    Variable.wrap(array[::-2])[0] = 1
    Variable(array)[0] = 2
    assert array.tolist() == [0, 0, 0, 1]
    with pytest.raises(TypeError, match="<U1"):
        Variable(["a"])


def test_it_pickles_copies_and_shows_itself():
    variable = Variable([[1, 2]], ">i2", max_threads=1)
    for other in pickle.loads(pickle.dumps(variable)), copy.copy(variable), copy.deepcopy(variable):
        other += 1
        assert (repr(other), other.max_threads) == ("Variable([[2, 3]], dtype=int16)", 1)
    assert "<tr><td>0</td><td>1</td><td>2</td></tr>" in variable._repr_html_()
    for shape in (), (0, 2), (2, 100, 100):
        assert str(shape) in Variable.zeros(shape)._repr_html_()
