import json
import logging
import subprocess
import sys

import pytest

from zsnlu.cli.main import main


@pytest.fixture(autouse=True)
def restored_logger():
    yield
    logging.getLogger("zsnlu").handlers.clear()
    logging.getLogger("zsnlu").setLevel(logging.NOTSET)


def test_train_predict_and_eval_on_the_bundled_sample(tmp_path, monkeypatch, write, capsys):
    monkeypatch.chdir(tmp_path)
    train = "joint train --data assistant.yml --unlabelled assistant-log.txt --out m --epochs 1"
    assert main(train.split()) == 0
    out, err = capsys.readouterr()
    assert "bundled sample assistant.yml" in err
    assert err.count("90 labelled utterances to learn from, 10 to choose the epoch, 80 unlabelled") == 1
    assert "10 held-out labels" in out

    write("in.txt", f"明日の東京の天気は?\n\n{'あ' * 2001}\nこんにちは\n")
    assert main(["joint", "predict", "--model", "m", "--input", "in.txt", "--json"]) == 1
    weather, refused, greeting = map(json.loads, capsys.readouterr().out.splitlines())
    assert weather["intent"]["name"] == "ask_weather"
    assert {"entity": "date", "value": "明日", "start": 0, "end": 2} in weather["entities"]
    assert "2001 characters" in refused["error"]
    assert list(greeting) == ["text", "intent", "entities"]

    assert main(["joint", "eval", "--model", "m", "--data", "assistant.yml", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["utterances"] == 100


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("train --data assistant.yml --out m --epochs 0", 2, "epochs is 0"),
        ("train --data assistant.yml --out m --labelled 0", 2, "labelled is 0"),
        ("train --data assistant.yml --out m --labelled 101", 1, "100 distinct"),
        ("train --data missing.yml --out m", 1, "missing.yml does not exist"),
        ("train --data assistant.yml --out notes.txt", 1, "notes.txt"),
        ("predict --model m", 2, "nothing to analyse"),
        ("predict hello --model m", 1, "m does not exist"),
    ],
)
def test_wrong_calls(tmp_path, monkeypatch, write, capsys, call, status, message):
    monkeypatch.chdir(tmp_path)
    write("notes.txt", "mine")
    assert main(["joint", *call.split()]) == status
    assert message in capsys.readouterr().err


def test_without_torch_the_command_names_the_extra():
    script = "import sys; sys.modules['torch'] = None; from zsnlu.cli.main import main; sys.exit(main())"
    result = subprocess.run(
        [sys.executable, "-c", script, "joint", "predict", "hi", "--model", "m"], capture_output=True
    )
    assert result.returncode == 1
    assert b"[joint]" in result.stderr
    assert b"Traceback" not in result.stderr
