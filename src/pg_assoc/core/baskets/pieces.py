"""This module converts a piece of prepared baskets to and from its stored bytes.

The bytes are kept in users' tables, so every later release must be able to read this format.
Format 1 is little-endian, and has a header followed by sections:

    header    "PGAB", the format (4 bytes), a CRC-32 of all that follows (4), the preparation (8)
    section   width (1), base (8), size in bytes (4), then the bytes

A section of width 0 holds UTF-8 texts, each ended by a zero byte. Any other section holds unsigned
numbers of that width, each of which is added to the base. The sections come in this order: the
names of the types, the items, each basket's length, the baskets' entries as indexes into the items,
and one section for each column of the basket id.

Any user can write these bytes, so `unpacked` checks every length and index before a kernel sees it.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.errors import AssocError
from pg_assoc.core.runtime.arrays import Lists, Longs, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget

FORMAT_VERSION = 1
_MAGIC = b"PGAB"
_HEADER = struct.Struct("<4sII")
_PREPARATION = struct.Struct("<Q")
_SECTION = struct.Struct("<BqI")
# These bytes of a piece hold the number that identifies its preparation.
PREPARATION_BYTES = range(_HEADER.size, _HEADER.size + _PREPARATION.size)
_WIDTHS = (1, 2, 4, 8)
_ZERO = Strings.of(["\0"])


class DamagedPiece(AssocError):
    def __init__(self, why: str, *_: object) -> None:
        super().__init__(
            f"a piece of the prepared baskets is damaged: {why}",
            "Prepare them again with assoc_prepare.",
        )


class Piece(NamedTuple):
    """A self-contained portion of prepared baskets, which can be read without any other piece.

    `preparation` is a random number that all the pieces from one call share. `baskets` holds
    indexes into `items`. Each column in `ids` has one value for each basket.
    """

    preparation: int
    types: list[str]
    items: Strings
    baskets: Lists
    ids: list[Strings | Longs]


class _Numbers(NamedTuple):
    """This tuple holds a stored list of numbers, in which number i is `base + offsets[i]`."""

    base: int
    offsets: NDArray[Any]


def packed(piece: Piece, budget: Budget) -> bytes:
    """Encode a piece of prepared baskets as the bytes that are stored."""
    lists = piece.baskets
    sections = [Strings.of(piece.types), piece.items, lists.lengths, lists.entries, *piece.ids]
    body = _PREPARATION.pack(piece.preparation) + b"".join(
        _of_texts(each, budget) if isinstance(each, Strings) else _of_numbers(each)
        for each in sections
    )
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


def unpacked(data: bytes | memoryview, budget: Budget) -> Piece:
    """Decode stored bytes into a piece of prepared baskets. Raise DamagedPiece if they are bad."""
    _require(len(data) >= _HEADER.size + _PREPARATION.size, "it is cut short")
    magic, version, checksum = _HEADER.unpack_from(data)
    _require(magic == _MAGIC, "assoc_prepare did not write it")
    _require(version == FORMAT_VERSION, f"it has format {version}, which this release cannot read")
    body = memoryview(data)[_HEADER.size :]
    _require(zlib.crc32(body) == checksum, "its checksum is wrong")
    match list(budget.each(_sections(body[_PREPARATION.size :]))):
        case [
            Strings() as types,
            Strings() as items,
            _Numbers() as lengths,
            _Numbers() as entries,
            *ids,
        ]:
            pass
        case _:
            raise DamagedPiece("a section is missing")
    _require(len(types) == len(ids) + 1, "its types do not match its columns")
    sizes = _within(lengths, len(entries.offsets) + 1, "a basket's length")
    _require(sizes.sum(dtype=np.int64) == len(entries.offsets), "its lengths do not add up")
    baskets = Lists(starts_of(sizes), _within(entries, len(items), "an item's place"))
    columns = [
        each if isinstance(each, Strings) else each.offsets.astype(np.int64) + each.base
        for each in ids
    ]
    _require(all(len(each) == len(baskets) for each in columns), "a basket has no id")
    return Piece(_PREPARATION.unpack_from(body)[0], types.texts(budget), items, baskets, columns)


def _of_texts(texts: Strings, budget: Budget) -> bytes:
    """Encode texts as bytes: a header, and then each text in UTF-8, ended by a zero byte."""
    ended = Strings.joined([(texts, None), (_ZERO, np.zeros(len(texts), np.int32))], budget)
    return _SECTION.pack(0, 0, len(ended.data)) + ended.data.tobytes()


def _of_numbers(numbers: NDArray[Any]) -> bytes:
    """Encode numbers as bytes: a header, and then their offsets from their minimum.

    The offsets have the narrowest width that holds their range.
    """
    base, highest = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, 0)
    width = next(each for each in _WIDTHS if highest - base < 256**each)
    data: bytes = (numbers - base).astype(f"<u{width}").tobytes()
    return _SECTION.pack(width, base, len(data)) + data


def _sections(rest: memoryview) -> Iterator[Strings | _Numbers]:
    # The sections are limited because each becomes a Python object. No table has more columns.
    for _ in range(1600):
        if not rest:
            return
        _require(len(rest) >= _SECTION.size, "it is cut short")
        width, base, size = _SECTION.unpack_from(rest)
        data, rest = rest[_SECTION.size :][:size], rest[_SECTION.size + size :]
        _require(len(data) == size, "it is cut short")
        _require(not width or (width in _WIDTHS and size % width == 0), "a number is cut short")
        yield _Numbers(base, np.frombuffer(data, f"<u{width}")) if width else _texts(data)
    raise DamagedPiece("it has too many sections")


def _texts(data: memoryview) -> Strings:
    if not data:
        return Strings.of([])
    _require(data[-1] == 0, "a text has no end")
    try:
        count = str(data, "utf-8").count("\0")
    except UnicodeDecodeError:
        raise DamagedPiece("a text is not UTF-8") from None
    return Strings.zero_separated(np.frombuffer(data[:-1], np.uint8), count)


def _within(numbers: _Numbers, end: int, what: str) -> NDArray[np.int32]:
    """Decode a stored list of numbers, after checking that each is at least 0 and below `end`."""
    base, offsets = numbers
    _require(0 <= base <= end, f"{what} is out of range")
    _require(not len(offsets) or base + int(offsets.max()) < end, f"{what} is out of range")
    values = offsets.astype(np.int32)
    return np.add(values, base, out=values) if base else values


def _require(holds: Any, why: str) -> None:
    if not holds:
        raise DamagedPiece(why)
