import pytest


@pytest.fixture(autouse=True, scope="module")
def _cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSNLU_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
