"""demo.py PROGRAM CLASS: runs the demo as a user would."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DEMO = sys.argv[1]
TABLE = 'size,city,price\n1,"Oslo, NO",2.5\n2,Bern,\n2,Rome,-1e3\n'
SUMMARY = {"size": [3, 0, 2], "price": [3, 1, 2]}


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([DEMO, *arguments], capture_output=True, encoding="utf-8", check=False)


def run_on(text: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(text.encode())
        return run(str(path), *arguments)


def counts(result: subprocess.CompletedProcess[str]) -> dict[str, list[int]]:
    """The rows, missing cells and buckets of each column."""
    result.check_returncode()
    lines = result.stdout.split("\n\n")[0].splitlines()[1:]
    return {words[0]: [int(word) for word in words[1:4]] for words in map(str.split, lines)}


class Generated(unittest.TestCase):
    def test_shows_each_column_and_the_target(self) -> None:
        result = run()
        self.assertEqual(counts(result)["height"], [2_000_000, 0, 255])
        self.assertEqual(counts(result)["dice"], [2_000_000, 0, 11])
        self.assertRegex(result.stdout, r"on the (avx\w+|neon|portable) target")


class Csv(unittest.TestCase):
    def assert_refused(self, result: subprocess.CompletedProcess[str], cause: str) -> None:
        self.assertEqual(result.returncode, 1)
        self.assertIn(cause, result.stderr)

    def test_names_text_columns(self) -> None:
        result = run_on(TABLE)
        self.assertEqual(counts(result), SUMMARY)
        self.assertIn('Left out as text: city (row 1 is "Oslo, NO")', result.stdout)

    def test_draws_the_distribution(self) -> None:
        result = run_on("x\n" + "0\n" * 8 + "10.5\n" * 4 + "20\n")
        self.assertIn(f"0 █{' ' * 9}▄{' ' * 8}▁ 20\n", result.stdout)

    def test_other_spellings_give_the_same_result(self) -> None:
        for text in [
            "\ufeff" + TABLE,
            TABLE.replace("\n", "\r\n"),
            TABLE.replace("\n", "\n\n"),
            TABLE.replace("\n", "\n,,\n"),
            TABLE.replace("\n", "\n   \n"),
            TABLE.replace("\n", "\n , , \n"),
            TABLE.replace("\n", ",\n"),
            TABLE.replace("Bern,", "Bern, NA"),
            TABLE.replace("Bern,", '"Be\nrn", '),
            TABLE.replace("2.5", " +2.5 "),
        ]:
            with self.subTest(text):
                self.assertEqual(counts(run_on(text)), SUMMARY)

    def test_units_are_left_out_with_a_warning(self) -> None:
        for units in ["-,-,-", "-,,$", ",,\n-,,EUR"]:
            with self.subTest(units):
                result = run_on(TABLE.replace("price\n", f"price\n{units}\n"))
                self.assertEqual(counts(result), SUMMARY)
                self.assertIn("left out as a row of units", result.stderr)

    def test_other_rows_without_numbers_are_missing(self) -> None:
        for text in [TABLE + "-,-,-\n", TABLE.replace("price\n", "price\nNA,Riga,\n")]:
            with self.subTest(text):
                result = run_on(text)
                self.assertEqual(counts(result), {"size": [4, 1, 2], "price": [4, 2, 2]})
                self.assertEqual(result.stderr, "")

    def test_warns_of_a_row_of_totals(self) -> None:
        self.assertIn('row 3 starts with "Total"', run_on("a,b\nx,1\ny,2\nTotal,3\n").stderr)

    def test_text_is_quoted_in_whole_characters_on_one_line(self) -> None:
        for cell, shown in [("a\0\nb", "a  b"), ("a" + "é" * 40, "a" + "é" * 29), ("+-1", "+-1")]:
            with self.subTest(cell):
                self.assertIn(f'b (row 1 is "{shown}")\n', run_on(f'a,b\n1,"{cell}"\n').stdout)

    def test_an_infinite_range_has_no_bars(self) -> None:
        self.assertIn(f" 1 {' ' * 20} inf\n", run_on("x\n1\n2\ninf\n").stdout)

    def test_separator(self) -> None:
        self.assert_refused(run_on("a;b\n1;2\n"), "separator")
        self.assertEqual(counts(run_on("a;b\n1;2\n", ";")), {"a": [1, 0, 1], "b": [1, 0, 1]})

    def test_decimal_comma_is_not_guessed(self) -> None:
        self.assertIn('b (row 1 is "2,5")', run_on("a;b\n1;2,5\n", ";").stdout)

    def test_type_that_changes_after_the_first_batch(self) -> None:
        result = run_on("a,b\n" + "1,1\n" * 600_000 + "1.5,one\n")
        self.assertEqual(counts(result), {"a": [600_001, 0, 2]})
        self.assertIn('b (row 600001 is "one")', result.stdout)

    def test_infinite_and_empty_columns(self) -> None:
        self.assertEqual(counts(run_on("a,b\n-inf,\n1,\n")), {"a": [2, 0, 2], "b": [2, 2, 0]})

    def test_warns_of_a_missing_header(self) -> None:
        self.assertIn("taken as the header", run_on("1,a\n2,b\n").stderr)

    def test_refusals(self) -> None:
        self.assert_refused(run("absent.csv"), "No such file")
        self.assert_refused(run_on("a,b\n"), "no rows")
        self.assert_refused(run_on("Sales\n" + TABLE), "start with its header")
        self.assert_refused(run_on("Sales,,\n" + TABLE), "start with its header")
        self.assert_refused(run_on(TABLE + "1,2\n"), "Row #5")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[1:])
