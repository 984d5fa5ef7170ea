"""What every op needs: its numbers, and checks of answers and refusals."""

import numpy as np

REFUSALS = (ValueError, TypeError, LookupError, RuntimeError)


class CaseError(Exception):
    """The case itself is malformed, which must not pass for a refusal."""


class Case(dict):
    def __missing__(self, field):
        raise CaseError(f"the case has no field {field!r}")


def dtype_named(name):
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


def numbers(values, dtype="f64"):
    """NumPy reads the strings "nan", "inf" and "-inf" as floats."""
    with np.errstate(over="ignore"):
        return np.array(values, object).astype(dtype_named(dtype))


def expect(what, got, wanted):
    np.testing.assert_array_equal(got, wanted, what)
    assert np.shape(got) == np.shape(wanted), f"{what} has the shape {np.shape(got)}"


def expect_near(what, got, wanted):
    np.testing.assert_allclose(
        np.array(got, float), numbers(wanted), 0, 1e-9, err_msg=what, strict=True
    )


def attempt(wanted, step, *arguments):
    """Runs a step, which is refused as `wanted` says if that has `error`. Returns the refusal."""
    try:
        step(*arguments)
    except REFUSALS as refusal:
        if not wanted.get("error"):
            raise
        assert wanted.get("message", "") in str(refusal), f"the message is wrong: {refusal}"
        for field in wanted.keys() & {"row", "feature"}:
            index = getattr(refusal, field)
            expect(field, -1 if index is None else index, wanted[field])
        return refusal
    assert not wanted.get("error"), "a step was not refused"
    return None


def all_or_nothing(state, step, *arguments, **options):
    """A refused step must leave `state()` as it was."""
    before = state()
    try:
        step(*arguments, **options)
    except REFUSALS:
        assert state() == before, "a refused step changed something"
        raise
