"""What we write, PostgreSQL reads back exactly; and the other way round."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text

texts = st.sampled_from(["", "NULL", "nUlL", "none"]) | st.text('a é"\\{},\n\t[]:=', max_size=5)


@given(st.lists(st.lists(texts, max_size=4), max_size=4))
def test_lists_of_text(db, lists):
    def printed(items):
        places = np.arange(len(items), dtype=np.int32)
        literal = array_text.of_texts(Strings.of(items), places, Budget()).decode()
        array, text = db.execute(
            "SELECT a, a::text FROM CAST(%s AS text[]) a", [literal]
        ).fetchone()
        assert array == items
        return text

    back, elements, _ = array_text.split(Strings.of(map(printed, lists)), Budget())
    assert [elements.texts(Budget())[a:b] for a, b in pairwise(back.starts)] == lists
