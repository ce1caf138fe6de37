from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def background():
    """background(function, ...) returns a future."""
    pool = ThreadPoolExecutor(10)
    yield pool.submit
    # A failed test may leave one waiting on a lock, until its connection is closed.
    pool.shutdown(wait=False)
