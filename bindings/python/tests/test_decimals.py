"""pyarrow's decimals of every width, against Python's correctly rounded float(Decimal)."""

import math
import random
import unittest
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pyarrow as pa
from gbtkit import QuantileResource

WIDTHS = {9: pa.decimal32, 18: pa.decimal64, 38: pa.decimal128, 76: pa.decimal256}


def held(unscaled: list[int], kind: Any) -> list[int | float]:
    """What the library holds for each value, as the only row of a feature."""
    data = b"".join(value.to_bytes(kind.byte_width, "little", signed=True) for value in unscaled)
    array = pa.Array.from_buffers(kind, len(unscaled), [None, pa.py_buffer(data)])
    resource = QuantileResource()
    resource.add(pa.table({str(i): array[i : i + 1] for i in range(len(array))}))
    return [resource.stats(i).max for i in range(len(array))]


def hard_values(digits: int, scale: int) -> list[int]:
    """Unscaled values of every size, and those beside the midpoint of two floats."""
    generator = random.Random(digits * 1000 + scale)
    values = [0, 1, 10**digits - 1, 2**53 + 1, 2**63 - 1, 2**63, 2**64 + 1, 2**127]
    for size in range(1, digits + 1):
        value = generator.randrange(10**size)
        near = float(Decimal(f"{value}e{-scale}"))
        midpoint = int((Fraction(near) + Fraction(math.ulp(near)) / 2) * Fraction(10) ** scale)
        values += [value, midpoint - 1, midpoint, midpoint + 1]
    return [sign * value for value in values if abs(value) < 10**digits for sign in (1, -1)]


class Decimals(unittest.TestCase):
    def test_the_nearest_float(self) -> None:
        for digits, make in WIDTHS.items():
            for scale in {-20, 1, 2, 9, min(digits, 22), min(digits, 23), digits}:
                with self.subTest(digits=digits, scale=scale):
                    values = hard_values(digits, scale)
                    expected = [float(Decimal(f"{value}e{-scale}")) for value in values]
                    self.assertEqual(held(values, make(digits, scale)), expected)

    def test_whole_numbers_that_fit_stay_whole(self) -> None:
        for digits, make in WIDTHS.items():
            with self.subTest(digits=digits):
                values = hard_values(digits, 0)
                expected = [
                    value if -(2**63) <= value < 2**63 else float(value) for value in values
                ]
                self.assertEqual(held(values, make(digits, 0)), expected)
