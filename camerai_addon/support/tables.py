"""CSV files as people and spreadsheets save them."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from .entries import spelt
from .errors import CameraiError
from .files import read_text, write_text

LARGEST = 1e30  # number in a cell
_DELIMITERS = ",;\t|"
_PREAMBLE = 200  # lines above the header, at most
_BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_TOTALS = ("total", "totals", "sum")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([^\d{mark}]\d*)?") for mark in ",."}
_DECIMAL = {mark: re.compile(rf"[+-]?[\d.,]*\{mark}\d+%?") for mark in ",."}
_NOT_OF_A_NUMBER = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys(" \xa0\u202f'\u2019"))


@dataclass(frozen=True)
class Table:
    """A CSV file. `rows` has each row's cells by its line in the file, and `preamble` what stands above the header."""

    header: list[str]
    rows: dict[int, list[str]]
    delimiter: str = ","
    preamble: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Self:
        """Reads a table, wherever its header is.

        `is_header` gets normalised names, and `wanted` says what it looks for.
        """
        lines = io.StringIO(read_text(path)).readlines()
        for start, line in enumerate(lines[:_PREAMBLE]):
            for delimiter in _DELIMITERS:
                header = next(_cells([line], delimiter))[1]
                if is_header([spelt(name) for name in header]):
                    rows = _body(header, _cells(lines[start + 1 :], delimiter, start + 1))
                    return cls(header, rows, delimiter, lines[:start])
        raise CameraiError(f"no row is a header with the columns {wanted}")

    @cached_property
    def names(self) -> list[str]:
        return [spelt(name) for name in self.header]

    def texts(self, name: str) -> list[str]:
        if self.names.count(name) > 1:
            raise CameraiError(f"the header has the column {name} twice")
        column = self.names.index(name)
        return [row[column].removeprefix("'") for row in self.rows.values()]

    def numbers(self, name: str, limits: tuple[float, float] = (-LARGEST, LARGEST)) -> np.ndarray:
        """A column's numbers (n,), with NaN where a cell is blank."""
        numbers = np.empty(len(self.rows))
        for index, (line, text) in enumerate(zip(self.rows, self.texts(name), strict=True)):
            number = self._number(text, f"row {line}: {name} is {text!r}")
            numbers[index] = number
            if number < limits[0] or number > limits[1]:
                raise CameraiError(f"row {line}: {name} is {text}, and must be from {limits[0]:g} to {limits[1]:g}")
        return numbers

    def cell(self, value: str | float | None) -> str:
        """A value as this table writes it. None and NaN are blank."""
        if isinstance(value, str):
            return as_text(value)
        if value is None or np.isnan(value):
            return ""
        return str(round(value, 4)).removesuffix(".0").replace(".", self._decimal_mark or ".")

    def write(self, path: Path) -> None:
        write_text(path, csv_text([self.header, *self.rows.values()], self.delimiter, self.preamble, os.linesep))

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The table's decimal mark, going by the cells that can be read in only one way."""
        cells = (cell for row in list(self.rows.values())[:10_000] for cell in row)
        marks = Counter(mark for cell in cells for mark in ",." if _is_decimal(cell, mark))
        return max(marks, key=marks.__getitem__, default=None)

    def _number(self, text: str, place: str) -> float:
        if text.casefold() in _BLANKS:
            return np.nan
        plain = text.translate(_NOT_OF_A_NUMBER).removesuffix("%")
        if "," in plain and not self._decimal_mark and _GROUPED[","].fullmatch(plain) and plain.count(",") == 1:
            raise CameraiError(f"{place}, where the comma could mark decimals or thousands; write it with a point")
        grouping = "." if self._decimal_mark == "," else ","
        plain = (plain.replace(grouping, "") if _GROUPED[grouping].fullmatch(plain) else plain).replace(",", ".")
        if not _NUMBER.fullmatch(plain):
            raise CameraiError(f"{place}, which is not a number")
        return float(plain) / (100 if text.endswith("%") else 1)


def as_text(name: str) -> str:
    """A name as a cell. One that a spreadsheet would take for a formula, a number or a date gets an apostrophe."""
    return name if name[:1].isalpha() or not name else f"'{name}"


def csv_text(
    rows: Iterable[Sequence[str]], delimiter: str = ",", preamble: Sequence[str] = (), end: str = "\r\n"
) -> str:
    """The text of a CSV file. One that is not plain ASCII gets a byte-order mark, which Excel needs to read it."""
    file = io.StringIO()
    file.writelines(line.replace("\n", end) for line in preamble)
    csv.writer(file, delimiter=delimiter, lineterminator=end).writerows(rows)
    text = file.getvalue()
    return text if text.isascii() else f"\N{BYTE ORDER MARK}{text}"


def _is_decimal(cell: str, mark: str) -> bool:
    return mark in cell and bool(_DECIMAL[mark].fullmatch(cell)) and not _GROUPED[mark].fullmatch(cell)


def _cells(lines: Sequence[str], delimiter: str, before: int = 0) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = before + 1
    try:
        for row in reader:
            yield start, [cell.strip() for cell in row]
            start = before + reader.line_num + 1
    except csv.Error as error:
        raise CameraiError(f"row {start}: {error}") from error


def _body(header: list[str], rows: Iterable[tuple[int, list[str]]]) -> dict[int, list[str]]:
    """The rows of data, without empty ones, comments, a last row of totals, or the header where files were joined."""
    body = {}
    for line, row in rows:
        if any(row[len(header) :]):
            raise CameraiError(f"row {line} has more cells than the header; is there a comma or quote in a value?")
        if len(row) < len(header) and any("\n" in cell for cell in row):
            raise CameraiError(f"row {line} has a quote that is not closed")
        if any(row) and row != header and not row[0].startswith("# "):
            body[line] = (row + [""] * len(header))[: len(header)]
    if body and _ends_in_totals(list(body.values())):
        body.popitem()
    return body


def _ends_in_totals(rows: list[list[str]]) -> bool:
    """Whether the last row is one of totals, and not a take or an event that is called Total.

    A row of totals is the only one so called. It has no words, and has a gap or a number under a word.
    """
    *above, (title, *cells) = rows
    if title.casefold() not in _TOTALS or any(row[0] == title for row in above) or any(map(_is_word, cells)):
        return False
    return not all(cells) or any(_is_word(cell) for row in above for cell in row[1:])


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha() and cell.casefold() not in _BLANKS
