"""Any user can write a piece's bytes. CI runs these under AddressSanitizer too."""

import struct
import zlib
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixtures.long_runs import examples
from pg_assoc.core.baskets import pieces
from pg_assoc.core.baskets.catalog import Catalog, Items
from pg_assoc.core.baskets.file_storage import FileStorage
from pg_assoc.core.baskets.loading import RowBatch, Rows
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Coder, Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.functions.assoc_mine import find_rules

BUDGET = Budget()
SAMPLE = pieces.Piece(
    7,
    ["text", "int8", "text"],
    Strings.of(["beer", "", "é"]),
    Lists.of([[0, 1], [], [2, 0, 1]]),
    [np.array([-5, 300, 2]), Strings.of(["a", "", "ü"])],
)
FORMAT_1 = bytes.fromhex(
    "50474142010000005979201a07000000000000000000000000000000000f0000007465787400696e74380074"
    "6578740000000000000000000009000000626565720000c3a900010000000000000000030000000200030100"
    "0000000000000005000000000102000102fbffffffffffffff06000000000031010700000000000000000000"
    "06000000610000c3bc00"
)


def plain(piece):
    ids = [each.texts(BUDGET) if isinstance(each, Strings) else each.tolist() for each in piece.ids]
    baskets = [piece.baskets[n].tolist() for n in range(len(piece.baskets))]
    return piece.preparation, piece.types, piece.items.texts(BUDGET), baskets, ids


def test_format_1_stays_readable():
    assert plain(pieces.unpacked(FORMAT_1, BUDGET)) == plain(SAMPLE)


@given(st.data(), st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=1))
def test_a_piece_comes_back_whole(data, items):
    baskets = data.draw(st.lists(st.lists(st.integers(0, len(items) - 1)), min_size=1))
    ids = [data.draw(st.integers(-(2**63), 2**63 - 1)) for _ in baskets]
    piece = pieces.Piece(
        2**64 - 1, ["", "int8"], Strings.of(items), Lists.of(baskets), [np.array(ids)]
    )
    assert plain(pieces.unpacked(pieces.packed(piece, BUDGET), BUDGET)) == plain(piece)


def test_every_flipped_bit_and_every_cut_is_noticed():
    for place in range(len(FORMAT_1)):
        flipped = (
            FORMAT_1[:place] + bytes([FORMAT_1[place] ^ 1 << bit]) + FORMAT_1[place + 1 :]
            for bit in range(8)
        )
        for damaged in (FORMAT_1[:place], *flipped):
            with pytest.raises(pieces.DamagedPiece):
                pieces.unpacked(damaged, BUDGET)


def forged(random):
    """With a right checksum."""
    body = bytearray(FORMAT_1[12:])
    for _ in range(random.choice([1, 1, 2, 5])):
        place, size = random.randrange(len(body)), random.choice([1, 1, 1, 4, 8])
        number = random.choice([0, 1, 2, 3, 4, 8, -1, 2**31, 2**63 - 1, random.getrandbits(64)])
        new = (number % 256**size).to_bytes(size, "little")
        body[place : place + random.choice([size, size, size, 0, 9])] = new
    return FORMAT_1[:8] + struct.pack("<I", zlib.crc32(body)) + body


def baskets_mined(piece, least_parts):
    budget = Budget()
    keys = [each if isinstance(each, Strings) else Strings.of_rows(each) for each in piece.ids]
    coder, starts = Coder(budget), piece.baskets.starts
    items = coder.encode(piece.items)[piece.baskets.items]
    batch = RowBatch(Strings.zipped(keys, budget), items, None, starts)
    rows = Rows(FileStorage(), budget, least_parts).finish([batch])
    catalog = Catalog.of(Items(coder.finish()), budget)
    [(_, baskets)] = rows.groups(catalog)
    find_rules(baskets, Question(catalog, 0.1), budget)
    return baskets.total


@examples(60)
@given(st.integers(0))
def test_a_forged_piece_is_refused_or_is_sound(seed):
    random, refused = Random(seed), 0
    for number in range(200):
        try:
            piece = pieces.unpacked(forged(random), BUDGET)
        except pieces.DamagedPiece:
            refused += 1
        else:
            assert 1 <= baskets_mined(piece, least_parts=number % 20 == 0) <= len(piece.baskets)
    assert 50 < refused < 200
