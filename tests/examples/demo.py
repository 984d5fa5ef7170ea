"""demo.py PROGRAM CLASS...: runs the demo as a user would."""

import datetime
import decimal
import importlib.util
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

DEMO = str(Path(sys.argv[1]).resolve())
TABLE = 'size,city,price\n1,"Oslo, NO",2.5\n2,Bern,\n2,Bern,-1e3\n'
LINE = re.compile(r"(.+?) +(\d+) +(\d+) +(\d+) +[\d.]+%  (.*)")

Result = subprocess.CompletedProcess[str]


class Column(NamedTuple):
    rows: int
    missing: int
    buckets: int
    values: str


def run(*arguments: str) -> Result:
    return subprocess.run([DEMO, *arguments], capture_output=True, encoding="utf-8", check=False)


def run_on(contents: str | bytes, *arguments: str, name: str = "table.csv") -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return run(str(path), *arguments)


def columns(result: Result) -> dict[str, Column]:
    assert result.returncode == 0, result.stderr
    lines = filter(None, map(LINE.fullmatch, result.stdout.splitlines()))
    return {line[1]: Column(int(line[2]), int(line[3]), int(line[4]), line[5]) for line in lines}


def labels(column: Column) -> list[str]:
    return re.split(r" [\d.]+%(?:, |$)", column.values)[:-1]


class Case(unittest.TestCase):
    def assert_refused(self, result: Result, cause: str) -> None:
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(cause, result.stderr)


class Generated(Case):
    def test_shows_numbers_text_times_and_gaps(self) -> None:
        result = run()
        shown = columns(result)
        self.assertEqual(shown["height"][:3], (2_000_000, 0, 255))
        self.assertEqual(shown["dice"][:3], (2_000_000, 0, 11))
        self.assertAlmostEqual(shown["income"].missing, 200_000, delta=3000)
        self.assertAlmostEqual(shown["city"].missing, 100_000, delta=3000)
        self.assertEqual(labels(shown["city"])[:2], ['"Lagos"', '"São Paulo"'])
        self.assertRegex(shown["joined"].values, r"2020-\d\d-\d\d .*▂.*█.* 2024-12-\d\d")
        self.assertRegex(result.stdout, r"on the (avx\w+|neon|portable) target")

    def test_usage(self) -> None:
        for arguments in [["--help"], ["a.csv", ";;"], ["a.csv", ";", "more"]]:
            self.assertEqual(run(*arguments).returncode, 2)


class Csv(Case):
    def test_shows_every_column(self) -> None:
        result = run_on(TABLE)
        self.assertEqual(result.stderr, "")
        self.assertEqual(
            columns(result),
            {
                "size": (3, 0, 2, "<= 1 33.3%, > 1 66.7%"),
                "city": (3, 0, 3, '"Bern" 66.7%, "Oslo, NO" 33.3%'),
                "price": (3, 1, 2, "<= -498.75 50.0%, > -498.75 50.0%"),
            },
        )

    def test_draws_the_distribution(self) -> None:
        values = [*range(22), *[5] * 6, *[20] * 3]
        shown = columns(run_on("x\n" + "".join(f"{x}\n" for x in values)))
        self.assertEqual(shown["x"].values, f"<= 0 3.2% ▂▂▂▂█{'▂' * 14}▅ > 20 3.2%")

    def test_other_spellings_give_the_same_result(self) -> None:
        expected = columns(run_on(TABLE))
        for text in [
            *(re.sub(",(?! )", separator, TABLE) for separator in ";\t|"),
            re.sub(",(?! )", ";", TABLE).replace("2.5", "2,5"),
            "\ufeff" + TABLE,
            "\n\n" + TABLE,
            TABLE.replace("\n", "\r\n"),
            TABLE.replace("\n", "\n\n"),
            TABLE.replace("\n", "\n   \n"),
            TABLE.replace("\n", "\n , , \n"),
            TABLE.replace("\n", ",\n"),
            TABLE.replace("Bern,\n", "Bern, NA\n"),
            TABLE.replace("2.5", " +2.5 "),
        ]:
            with self.subTest(text):
                self.assertEqual(columns(run_on(text)), expected)

    def test_a_given_separator_is_used(self) -> None:
        self.assertEqual(list(columns(run_on("a:b\n1:2\n", ":"))), ["a", "b"])
        self.assertEqual(list(columns(run_on("a;b\n1;2\n", ","))), ["a;b"])

    def test_one_column(self) -> None:
        shown = columns(run_on('city\n"Oslo, NO"\n\nBern\n'))
        self.assertEqual(shown, {"city": (3, 1, 3, '"Bern" 50.0%, "Oslo, NO" 50.0%')})

    def test_64_bit_integers_stay_whole(self) -> None:
        for x in 2**53, -(2**63), 2**63 - 1, 2**64 - 3:
            with self.subTest(x):
                shown = columns(run_on(f"x\n{x}\n{x + 1}\n{x + 2}\n"))
                self.assertEqual(labels(shown["x"]), [f"<= {x}", f"({x}, {x + 1}]", f"> {x + 1}"])

    def test_times(self) -> None:
        text = (
            "day,at\n2024-02-29,2024-01-01T09:00:00+02:00\nNA,2024-01-01T08:00:00Z\n2024-03-01,\n"
        )
        shown = columns(run_on(text))
        self.assertEqual(labels(shown["day"])[0], "<= 2024-02-29")
        self.assertEqual(labels(shown["at"])[0], "<= 2024-01-01 07:00:00Z")

    def test_the_last_row_decides_a_type(self) -> None:
        text = "a,b,c\n" + "1,1,2024-01-01\n" * 50_000 + "  \n1.25,one,2024-01-01 12:00:00\n"
        result = run_on(text)
        shown = columns(result)
        self.assertEqual(labels(shown["a"]), ["<= 1.125", "> 1.125"])
        self.assertEqual(labels(shown["b"]), ['"1"', '"one"'])
        self.assertEqual((shown["c"].rows, len(labels(shown["c"]))), (50_001, 2))
        self.assertIn('b is read as text because of "one"', result.stderr)

    def test_text_is_never_taken_for_a_comment_a_quote_or_a_gap(self) -> None:
        shown = columns(run_on("a,b\n#1,1\n'x,2\ny',3\nNA,4\n"))
        self.assertEqual(labels(shown["a"]), ['"#1"', '"\'x"', '"NA"', '"y\'"'])

    def test_a_letter_is_not_taken_for_a_boolean(self) -> None:
        self.assertEqual(labels(columns(run_on("sex,age\nF,30\nF,31\n"))["sex"]), ['"F"'])

    def test_infinite_and_empty_columns(self) -> None:
        shown = columns(run_on("a,b\n" + "".join(f"{x},\n" for x in ["-inf", 1, 2, 3, "inf"])))
        self.assertEqual((shown["a"][:3], shown["b"]), ((5, 0, 5), (5, 5, 0, "")))

    def test_a_path_is_only_a_path(self) -> None:
        shown = columns(run_on(TABLE, name="year=2024/it's [1]*.csv"))
        self.assertEqual(list(shown), ["size", "city", "price"])

    def test_notes(self) -> None:
        for text, note in {
            "1,a\n2,b\n": "looks like a row, not a header",
            "a,b\nx,1\ny,2\nTotal,3\n": 'starts with "Total"',
            "a,b\n1,2\n,\n3,4\n": "nothing but separators are left out: 1",
            "a,b\n01/02/2024,1\n": "a is read in the form %d/%m/%Y",
            "a;b\n1;2,5\n": "b is read with a decimal comma",
            "a;b\n1;2,500\n": 'b is read as text because of "2,500"',
            "a,b\n-,kg\n1,2\n3,4\n": 'b is read as text because of "kg"',
            "a,b\n-,-\n1,2\n": "a row of dashes counts as data",
            "a,b\n1,$5\n": 'b is read as text because of "$5"',
        }.items():
            with self.subTest(text):
                result = run_on(text)
                self.assertEqual(result.returncode, 0)
                self.assertIn(note, result.stderr)

    def test_a_title_row_is_named(self) -> None:
        for title in ["Sales\n", "Sales,,\n", ",,\n", "Sales, by city\n\n", "# Sales\n# 2024\n"]:
            with self.subTest(title):
                self.assert_refused(run_on(title + TABLE), "title row")
        self.assert_refused(run_on("Sales\na;b\n1;2\n"), "title row")

    def test_other_refusals(self) -> None:
        self.assert_refused(run("absent.csv"), "No such file")
        self.assert_refused(run("."), "not a folder")
        self.assert_refused(run_on(""), "no rows")
        self.assert_refused(run_on("a,b\n"), "no rows")
        self.assert_refused(run_on(TABLE + "1,2\n"), "line 5 has another number of cells")
        self.assert_refused(run_on(TABLE + "1,2,3,4\n"), "line 5 has another number of cells")
        self.assert_refused(run_on("a,b\n" + "1,2\n" * 50_000 + "3\n"), "line 50002 has another")
        self.assert_refused(run_on(TABLE + "  \n1,2\n"), "has another number of cells")
        self.assert_refused(run_on(TABLE + ",,,4\n"), "has another number of cells")
        self.assert_refused(run_on(TABLE + '1,"Rome,2\n'), "quote")
        self.assert_refused(run_on(TABLE + "1,Rome,2\r\n1,Rome,2\n"), "end every line alike")
        self.assert_refused(run_on((TABLE + "1,Zürich,2\n").encode("latin-1")), "UTF-8")
        self.assert_refused(run_on(TABLE.encode("utf-16")), "UTF-8")


@unittest.skipUnless(importlib.util.find_spec("pyarrow"), "it needs pyarrow to write the files")
class Parquet(Case):
    @staticmethod
    def written(**arrays: object) -> bytes:
        import pyarrow as pa
        from pyarrow import parquet

        sink = pa.BufferOutputStream()
        parquet.write_table(pa.table(arrays), sink)
        return bytes(sink.getvalue())

    def test_keeps_each_type_and_leaves_out_a_list(self) -> None:
        import pyarrow as pa

        contents = self.written(
            id=pa.array([2**63, 2**63 + 1, 2**63 + 2], pa.uint64()),
            tags=[[1], [], [2, 3]],
            price=[decimal.Decimal("1.25"), None, decimal.Decimal("1.50")],
            day=[datetime.date(2024, 2, day) for day in (28, 29, 29)],
            city=["", None, ""],
        )
        result = run_on(contents, name="table")
        self.assertEqual(
            {name: labels(column)[0] for name, column in columns(result).items()},
            {"id": f"<= {2**63}", "price": "<= 1.375", "day": "<= 2024-02-28", "city": '""'},
        )
        self.assertEqual(columns(result)["id"].buckets, 3)
        self.assertIn("tags is left out", result.stderr)

    def test_refusals(self) -> None:
        self.assert_refused(run_on(self.written(tags=[[1]])), "no column")
        self.assert_refused(run_on(self.written(x=[1, 2])[:-9]), "magic bytes")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[1:])
