import math
import time
from collections.abc import Iterator
from typing import Any

from pg_assoc.core.errors import AssocError, BadArgument, LimitExceeded
from pg_assoc.core.preview import counts_at, falling_supports
from pg_assoc.core.question import check_combination
from pg_assoc.server import spi
from pg_assoc.server.call import Call, Chunk, OutOfTime
from pg_assoc.server.read import Input, Source

_SECONDS = "SELECT pg_catalog.date_part('epoch', $1::pg_catalog.interval)"


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    check_combination(options)
    seconds = spi.value(_SECONDS, options["time_budget"])
    if not seconds > 0:
        raise BadArgument(
            f"time_budget must be above 0, got '{options['time_budget']}'",
            "Give an interval such as '5s'.",
        )
    read = Input(Source(options), call)
    baskets, question = read.baskets(), read.question()
    if not baskets.total:
        call.tell("the input has no baskets")
        return
    rows: list[Chunk] = []
    call.deadline = time.perf_counter() + seconds
    for support, least in falling_supports(baskets):
        try:
            call.poll()
            counts = counts_at(baskets, question, least, call)
        except OutOfTime:
            call.tell(f"stopped at support {support}: time_budget ({seconds:g} s) is used up")
            break
        except AssocError as error:
            # Such as an item that has no value, and is frequent only from this support down.
            if not rows and not isinstance(error, LimitExceeded):
                raise
            call.tell(f"stopped at support {support}: {error.message}")
            break
        rows.append([repr(support), *map(str, (least, *counts))])
    call.deadline = math.inf
    yield from rows
