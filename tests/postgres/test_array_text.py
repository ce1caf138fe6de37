"""What we write, PostgreSQL reads back exactly; and the other way round."""

import math
from itertools import chain, pairwise

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from pg_assoc.core.runtime.arrays import Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text

texts = st.sampled_from(["", "NULL", "nUlL", "none"]) | st.text('a é"\\{},\n\t[]:=', max_size=5)


@given(st.lists(st.lists(texts, max_size=4), max_size=4))
def test_lists_of_text(db, lists):
    strings = Strings.of(chain(*lists))
    places = Lists(
        Lists.of([range(len(each)) for each in lists]).starts,
        np.arange(len(strings), dtype=np.int32),
    )
    flat = array_text.of_texts(strings, places.items, Budget()).decode()
    assert db.execute("SELECT %s::text[]", [flat]).fetchone() == (list(chain(*lists)),)

    nested = array_text.of_lists(strings, places, Budget()).decode()
    rows = db.execute("SELECT each::text[]::text FROM unnest(%s::text[]) AS each", [nested])
    back, elements, _ = array_text.split(Strings.of(text for (text,) in rows), Budget())
    assert [elements.texts(Budget())[a:b] for a, b in pairwise(back.starts)] == lists


@given(st.lists(st.floats()))
@example([5e-324, -2.2250738585072014e-308, 1.7976931348623157e308, -math.inf, 0.0, 2.0**53])
def test_floats(db, numbers):
    literal = array_text.of_numbers(np.array(numbers), Budget()).decode()
    (found,) = db.execute("SELECT %s::text::float8[]", [literal]).fetchone()
    assert found == [None if math.isnan(number) else number for number in numbers]
