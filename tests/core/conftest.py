import pytest

from pg_assoc.core import budget


@pytest.fixture(autouse=True, scope="package")
def threads_for_any_work():
    """Small inputs would otherwise never reach a second thread."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "WORTH_A_THREAD", 0)
        yield
