import pytest

from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep compiled KBs out of the user's own cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSNLU_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def model():
    return Model.load(DEFAULT_MODEL)
