from importlib.util import find_spec

import pytest

from zsnlu.paths import RESOURCES

if not all(map(find_spec, ("torch", "safetensors", "yaml"))):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session")
def sample():
    return RESOURCES / "joint" / "assistant.yml"


@pytest.fixture(scope="session")
def log():
    return RESOURCES / "joint" / "assistant-log.txt"


@pytest.fixture(scope="session")
def tiny():
    import torch

    from zsnlu.joint import Settings

    torch.set_num_threads(1)
    return Settings(units=32, epochs=3, min_labelled_per_epoch=0, batch_size=16, word_table=False)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode("utf-8", "surrogatepass"))
        return path

    return write
