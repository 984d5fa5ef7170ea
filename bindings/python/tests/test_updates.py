"""Additions, shifts, gathers and scatters against NumPy. Meson runs this on every SIMD target."""

import os

import gbtkit
import numpy as np
import pytest
from gbtkit import Variable
from numpy.testing import assert_array_equal

each_dtype = pytest.mark.parametrize("dtype", [np.dtype(code) for code in "bhiqBHIQefdFD"])
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's sums overflow too.
EXTENTS = [1, 2, 3, 4, 7, 16, 33, 70]


@pytest.fixture(autouse=True, scope="module")
def on_requested_target():
    if os.environ.get("GBTKIT_SIMD", gbtkit.simd_target()) != gbtkit.simd_target():
        pytest.exit(f"skipped: the library runs on {gbtkit.simd_target()}", returncode=77)


def numbers(random, dtype, shape):
    """Some are any bits at all. The others are of one size, so that their sums round."""
    bits = np.frombuffer(random.bytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
    if dtype.kind in "iu":
        return bits.copy()
    return np.where(random.random(shape) < 0.1, bits, random.normal(0, 9, shape).astype(dtype))


def in_any_layout(random, array):
    """Equal elements, with their axes reordered, reversed or spread out in memory."""
    order = random.permutation(array.ndim) if random.random() < 0.3 else np.arange(array.ndim)
    steps = random.choice([1, 1, 1, -1, 2], array.ndim)
    memory = np.zeros(np.array(array.shape, int)[order] * abs(steps), array.dtype)
    view = memory[*(slice(None, None, step) for step in steps), ...].transpose(order.argsort())
    view[...] = array
    return view


def operand(random, dtype, shape):
    """One that broadcasts to `shape`."""
    if random.random() < 0.3:
        shape = [random.choice([1, n]) for n in shape[random.integers(len(shape) + 1) :]]
    return in_any_layout(random, numbers(random, dtype, shape))


def any_tensor(random, dtype):
    shape = random.choice(EXTENTS, random.integers(1, 3)).tolist() + [3] * random.integers(2)
    return in_any_layout(random, numbers(random, dtype, shape))


def assert_same(ours, theirs):
    """Bit for bit, once NumPy's NaNs are the one that a sum of ours gives."""

    def bits(array):
        parts = np.array(array, order="C").reshape(-1)
        if parts.dtype.kind in "fc":
            parts = parts.view(parts.real.dtype)
            parts[np.isnan(parts)] = np.nan
        return parts.view(np.uint8)

    assert ours.shape == theirs.shape
    assert_array_equal(bits(ours), bits(theirs))


@each_dtype
def test_add(dtype):
    random = np.random.default_rng(dtype.num)
    for _ in range(100):
        ours = any_tensor(random, dtype)
        theirs = ours.copy()
        steps = random.choice([1, 1, -1, 3], ours.ndim)
        index = tuple(slice(random.choice([None, 1, -2]), None, step) for step in steps)
        value = operand(random, dtype, ours[index].shape)
        gbtkit.add(ours, index, value)
        theirs[index] += value
        assert_same(ours, theirs)


@each_dtype
def test_shifts(dtype):
    random = np.random.default_rng(dtype.num)
    for _ in range(100):
        ours = any_tensor(random, dtype)
        theirs = ours.copy()
        shifts = [random.integers(-2, 3) for _ in ours.shape]
        to = tuple(slice(n, None) if n >= 0 else slice(None, n) for n in shifts)
        source = tuple(slice(None, -n) if n > 0 else slice(-n, None) for n in shifts)
        variable = Variable.wrap(ours)
        variable.assign(to, ours[source])
        theirs[to] = theirs[source].copy()
        variable.add(source, ours[to])
        theirs[source] += theirs[to].copy()
        assert_same(ours, theirs)


def check_rows(random, ours, indices):
    theirs = ours.copy()
    shape = indices.shape + ours.shape[1:]
    gathered = in_any_layout(random, np.zeros(shape, ours.dtype))
    assert_same(gbtkit.gather(ours, indices, out=gathered), np.take(theirs, indices, axis=0))

    updates = operand(random, ours.dtype, shape)
    rows = np.broadcast_to(updates, shape).reshape(indices.size, *ours.shape[1:])
    gbtkit.scatter_add(ours, indices, updates)
    np.add.at(theirs, indices.ravel(), rows.copy())
    assert_same(ours, theirs)

    gbtkit.scatter(ours, indices, updates)
    for index, row in zip(indices.flat, rows, strict=True):  # NumPy promises no order.
        theirs[index] = row
    assert_same(ours, theirs)


@each_dtype
def test_rows(dtype):
    random = np.random.default_rng(dtype.num)
    for _ in range(60):
        table = any_tensor(random, dtype)
        shape = random.choice([0, 1, 2, 5, 12], random.integers(3))
        indices = random.integers(0, len(table), shape, random.choice([np.int32, np.int64]))
        check_rows(random, table, in_any_layout(random, indices))


@pytest.mark.parametrize(("width", "count"), [(100, 6000), (20_000, 30)])
def test_rows_on_threads(width, count):
    random = np.random.default_rng(width)
    check_rows(random, random.normal(size=(9, width)), random.integers(0, 9, count))
