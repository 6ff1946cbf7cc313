import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.rasa import parse_example
from zsnlu.joint.data.reading import read_test, read_training, read_unlabelled
from zsnlu.joint.data.schema import Schema

RASA = "nlu:\n- intent: go\n  examples: |\n    - 行きたい\n    {}\n"


def labels(examples):
    return [(e.text, e.intent, [(s.name, e.text[s.start : s.end]) for s in e.slots]) for e in examples]


def snips(*utterances):
    return json.dumps({"Play": [{"data": chunks} for chunks in utterances]}, ensure_ascii=False)


def test_snips_joins_raw_surrogates_and_never_trains_on_test_texts(write, tmp_path):
    emoji = [{"text": "\ud83c\udf55 play"}, {"text": " Blue ", "entity": "album"}]
    write("Play/train_Play_full.json", snips(emoji, [{"text": "Play  it"}]))
    write("Play/validate_Play.json", snips([{"text": "play it"}], [{"text": "again"}]))
    assert labels(read_training(tmp_path)) == [("🍕 play Blue ", "Play", [("album", "Blue")])]
    assert [e.text for e in read_test(tmp_path)] == ["play it", "again"]
    with pytest.raises(ZsnluError, match="test file"):
        read_training(tmp_path / "Play/validate_Play.json")


def test_rasa_forms(write, caplog):
    path = write(
        "nlu.yml",
        """nlu:
- intent: no
  examples: |
    - [NYC](city:New York) [sic] to [京都]{"entity": "city", "role": "to"}
    # a comment
    - [3][{"entity": "count"}] seats
- intent: hello
  examples:
  - text: |
      hi [Bo](name)
    metadata: {mood: good}
- lookup: city
  examples: |
    - Paris
""",
    )
    assert labels(read_training(path)) == [
        ("NYC [sic] to 京都", "no", [("city", "NYC"), ("city#to", "京都")]),
        ("3 seats", "no", [("count", "3")]),
        ("hi Bo", "hello", [("name", "Bo")]),
    ]
    assert "not used by this model: lookup, synonym" in caplog.text


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text("aあ🍕 ,", max_size=4), st.text("b京ｶﾞ🍕", min_size=1), st.booleans()), min_size=1))
def test_rasa_offsets_index_the_text_without_markup(parts):
    marked_up = "".join(f"{gap}[{value}]" + ("(x)" if short else '{"entity": "x"}') for gap, value, short in parts)
    text = "".join(gap + value for gap, value, _ in parts)
    assert labels([parse_example(marked_up, "i", "", set())]) == [(text, "i", [("x", value) for _, value, _ in parts])]


def test_a_rasa_data_folder_with_all_that_rasa_accepts(write, tmp_path, caplog):
    write("data/stories.yml", "stories:\n- story: s\n  steps:\n  - intent: go\n")
    write("data/empty.yml", "")
    write(
        "data/nlu.yml", 'nlu:\n- intent: later\n- intent: thanks\n  examples: "- ありがとう[笑]（嬉しい）\\n- どうも"\n'
    )
    write(
        "data/more/go.yaml",
        """nlu:
- intent: go
  examples: >
    - [京都][{"entity": "city"}, {"entity": "goal"}]へ
    - take me
      there

    - 行く - すぐ
""",
    )
    assert labels(read_training(tmp_path / "data")) == [
        ("京都へ", "go", [("city", "京都")]),
        ("take me there", "go", []),
        ("行く - すぐ", "go", []),
        ("ありがとう[笑]（嬉しい）", "thanks", []),
        ("どうも", "thanks", []),
    ]
    assert len(read_test(tmp_path / "data")) == 5
    assert "later has no examples" in caplog.text
    assert "entities after the first" in caplog.text


def test_conll_layouts(write, caplog):
    japanese = "# id = 1\r\n1\t今\tw\tB-day\r\n2\t日\tw\tI-day\r\n3\t7\tw\tB-time\r\n4\t時\tw\tI-time\r\n"
    english = "# intent: go\nto O\nNew I-city\nYork I-city\n# O\n"
    assert labels(read_training(write("a.conll", f"# a header\n\n{japanese}\r\n\n{english}"))) == [
        ("今日7時", "w", [("day", "今日"), ("time", "7時")]),
        ("to New York #", "go", [("city", "New York")]),
    ]
    assert "line 12: I-city continues no slot" in caplog.text


def test_conll_saved_from_a_spreadsheet(write):
    rows = '# intent = say\t\n"say"\t"O"\n""""\tO\n","\tO\n"hi"\tB-word\n'
    assert labels(read_training(write("a.tsv", rows))) == [('say " , "hi"', "say", [("word", '"hi"')])]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yml", RASA.format("- [京都](to"), "line 5: a slot's markup is broken"),
        ("a.yml", RASA.format("- [京都(to)へ"), "line 5: a slot's markup is broken"),
        ("a.yml", RASA.format("- [京都]（to）へ"), "line 5: a slot's markup is broken"),
        ("a.yml", RASA.format("- [京都]{entity: to}"), "line 5: cannot read"),
        ("a.yml", RASA.format("- [ ](to)へ"), "line 5: the slot to covers no text"),
        ("a.yml", RASA.format("京都へ"), "line 5: this example lacks its dash"),
        ("a.yml", RASA.format("- " + "あ" * 2001), "line 5: the utterance has 2001"),
        ("a.yml", "nlu:\n- intent: a\n\texamples:", "line 3: invalid YAML"),
        ("a.yml", "nlu:\n- intent:\u3000a\n  examples: |\n", "no-break space on line 2"),
        ("a.yml", "nlu:\n- intent: a\n  example: b\n", "line 2: unexpected content"),
        ("a.yml", "nlu: []\nnlu: []", "line 2: `nlu` is given twice"),
        ("a.yml", "stories: []", "no `nlu:` section"),
        ("a.yml", "nlu:", "no labelled utterance"),
        ("a.conll", "go\tO\n", "line 1: this utterance has 0 intents"),
        ("a.conll", "# intent = a\ngo\tO\n# intent = a\nrun\tO\n", "line 3: a second utterance starts"),
        ("a.conll", "# intent = a\ngo\tS-x\n", "line 2: cannot read"),
        ("a.json", '{"a": [{"data": 3}]}', "a utterance 1: it is malformed"),
        ("a.json", "[]", "not a Snips file"),
        ("a.json", "{\n,", "line 2"),
        ("a.docx", "", "no known format"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files_are_refused_with_their_place(write, name, content, message):
    with pytest.raises(ZsnluError, match=f"{name}.*{message}"):
        read_training(write(name, content))


def test_a_stray_line_in_a_log_is_reported(write, caplog):
    assert read_unlabelled(write("log.txt", f"\ufeff雨?\r\n\r\n{'x' * 2001}\r晴れ")) == ["雨?", "晴れ"]
    assert "line 3 is skipped" in caplog.text


def test_schema_file(write):
    schema = Schema.read(write("schema.yml", "go: [to, from]\nchat:\n"))
    assert schema.slots_of == {"chat": [], "go": ["from", "to"]}
    with pytest.raises(ZsnluError, match="line 5: the schema gives go no slot by"):
        schema.check(read_training(write("a.yml", RASA.format("- [バス](by)で")))[1])
