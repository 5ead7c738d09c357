"""Rows read straight from a SQLite file's pages, for when SQLite itself gives up on the file.

SQLite reaches a row through the header and a tree of pages, so one lost page can hide them all. But a page
of rows can be understood alone. The layout is at https://sqlite.org/fileformat2.html.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

Row = tuple[int, list[int | bytes | None]]  # its id and its columns

_USUAL_PAGE_SIZE = 4096
_PAGE_SIZES = [2**power for power in range(9, 16)]
_PAGE_OF_ROWS = b"\x0d"
_PAGE_HEADER = 8
_MOST_COLUMN_BYTES = 16  # for describing the columns; our tables have two
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}


def loose_rows(file: BinaryIO, longest: int) -> Iterator[Row]:
    """Every row of up to `longest` bytes, of any table and in no order. Some may be garbled."""
    length = file.seek(0, 2)
    stated = int.from_bytes(_bytes_at(file, 16, 2))
    for size in {stated, _USUAL_PAGE_SIZE}.intersection(_PAGE_SIZES):  # the header may be what is damaged
        followed: set[int] = set()
        for start in range(size, length, size):
            page = _bytes_at(file, start, size)
            if page.startswith(_PAGE_OF_ROWS):
                for cell in _cells(page):
                    with suppress(IndexError, ValueError):
                        yield _row(file, page, size, cell, longest, followed)


def _bytes_at(file: BinaryIO, start: int, count: int) -> bytes:
    try:
        file.seek(start)
        return file.read(count)
    except OSError:  # a bad sector
        return b""


def _cells(page: bytes) -> set[int]:
    end = min(len(page), _PAGE_HEADER + 2 * int.from_bytes(page[3:5]))
    return {int.from_bytes(page[at : at + 2]) for at in range(_PAGE_HEADER, end, 2)}


def _row(file: BinaryIO, page: bytes, size: int, at: int, longest: int, followed: set[int]) -> Row:
    length, at = _varint(page, at)
    row_id, at = _varint(page, at)
    if length > longest:
        raise ValueError("too long")
    here = _bytes_on_page(length, size)
    content, link = page[at : at + here], page[at + here : at + here + 4]
    while len(content) < length:  # a long row goes on in a chain of pages of its own
        number = int.from_bytes(link)
        if number < 2 or number in followed:
            raise ValueError("a broken chain")
        followed.add(number)
        more = _bytes_at(file, (number - 1) * size, size)
        content, link = content + more[4:], more[:4]
    return row_id, _columns(content[:length])


def _bytes_on_page(length: int, size: int) -> int:
    most, least = size - 35, (size - 12) * 32 // 255 - 23
    if length <= most:
        return length
    remainder = least + (length - least) % (size - 4)
    return remainder if remainder <= most else least


def _columns(content: bytes) -> list[int | bytes | None]:
    header, at = _varint(content, 0)
    if header > _MOST_COLUMN_BYTES:
        raise ValueError("too many columns")
    columns: list[int | bytes | None] = []
    start = header
    while at < header:
        kind, at = _varint(content, at)
        if kind in _CONSTANTS:
            columns.append(_CONSTANTS[kind])
            continue
        count = _INTEGER_BYTES.get(kind, max(0, kind - 12) // 2)
        value, start = content[start : start + count], start + count
        columns.append(int.from_bytes(value) if kind in _INTEGER_BYTES else value)
    return columns


def _varint(content: bytes, start: int) -> tuple[int, int]:
    """The number, and where the next thing begins."""
    number = 0
    for at in range(start, start + 8):
        number = number << 7 | content[at] & 0x7F
        if content[at] < 0x80:
            return number, at + 1
    raise ValueError("too large")
