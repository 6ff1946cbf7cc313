import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PROGRAM = """
import json, sys, zsnlu
message = zsnlu.load("sightseeing.ttl").ask("市立博物館の入場料は?").message
print(json.dumps([zsnlu.__file__, message, sorted({"torch", "sklearn", "gensim", "rdflib"} & set(sys.modules))]))
"""


def test_the_wheel_answers_outside_the_checkout_without_heavy_libraries(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(tmp_path), versions=["standard"])
    assert Path(wheel).stat().st_size < 80_000_000
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(site)}
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    location, message, heavy = json.loads(run.stdout)
    assert Path(location).is_relative_to(site)
    assert (message, heavy) == ("市立博物館の入場料は600円です。", [])
