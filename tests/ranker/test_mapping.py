import pytest

import zsnlu
from zsnlu.text.cues import poles

LIBRARIES = """名称,別名,電話番号,開館時間,閉館時間,所在地
若葉市立南部図書館,,050-0000-0001,9:00,19:00,東京都
若葉市こども科学館,わかかが,050-0000-0002,10:00,17:00,京都
桜ヶ丘一丁目公民館,,050-0000-0003,8:30,21:00,大阪
コミュニティプラザひまわり,,050-0000-0004,9:30,20:00,神戸
"""


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "town.csv"
    path.write_text(LIBRARIES, encoding="utf-8")
    return zsnlu.load(path)


def labels(nlu, text, role):
    return [span.entry and span.entry.label for span in nlu.map(text).spans if span.role == role]


def test_one_question_maps_into_either_kb():
    sightseeing, insurance = zsnlu.load("sightseeing.ttl"), zsnlu.load("insurance.ttl")
    for mark in ("", "?", "？", "。"):
        text = f"博物館はいくら{mark}"
        assert (labels(sightseeing, text, "subj"), labels(sightseeing, text, "pred")) == (["市立博物館"], ["入場料"])
        assert (labels(insurance, text, "subj"), labels(insurance, text, "pred")) == ([None], ["保険料"])


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("南部図書館", "若葉市立南部図書館"),
        ("なんぶとしょかん", "若葉市立南部図書館"),
        ("『こども科学館』", "若葉市こども科学館"),
        ("わかかが", "若葉市こども科学館"),
        ("桜ケ丘1丁目公民館さん", "桜ヶ丘一丁目公民館"),
        ("ｺﾐｭﾆﾃｨﾌﾟﾗｻﾞひまわり", "コミュニティプラザひまわり"),
        ("コミニティプラザひまわり", "コミュニティプラザひまわり"),
    ],
)
def test_names_as_people_say_them(town, said, name):
    assert labels(town, f"{said}の電話番号は?", "subj") == [name]


@pytest.mark.parametrize("said", ["北部図書館", "若葉市立北部図書館", "桜ヶ丘二丁目公民館"])
def test_a_look_alike_is_not_its_neighbour(town, said):
    assert labels(town, f"{said}の電話番号は?", "subj") == [None]


def test_a_name_does_not_match_inside_another(town):
    assert labels(town, "東京都にある施設は?", "obj") == ["東京都"]


def test_word_pairs_tell_start_from_end(town):
    assert labels(town, "南部図書館は何時から?", "pred") == ["開館時間"]
    assert labels(town, "南部図書館は何時まで?", "pred") == ["閉館時間"]


def test_several_predicates_in_a_list(town):
    assert labels(town, "南部図書館 電話 場所", "pred") == ["電話番号", "所在地"]


def test_an_attribute_that_the_kb_lacks_is_not_forced(town):
    assert not any(labels(town, "南部図書館の館長の趣味は?", "pred"))


def test_contributions_add_up_and_put_the_chosen_entry_first(town):
    span = town.map("南部図書館は何時まで?", explain=True).spans[-1]
    best, runner_up = span.explanation
    assert best.entry == span.entry and best.score > runner_up.score
    assert sum(term for _, term in best.contributions) == pytest.approx(best.score, abs=0.01)


def test_types_of_sentences_and_of_predicates(town):
    types = town.map("南部図書館は何時まで?").to_dict()["question_types"]
    assert [types[name][0]["type"] for name in ("coarse", "ene1", "ene2")] == ["time", "Timex", "Time"]
    assert all(len(found) == 3 for found in types.values())


@pytest.mark.parametrize(("text", "label"), [("何時に終わる", "閉館時間"), ("何時に始まる", "開館時間")])
def test_opposites_are_told_apart(town, text, label):
    assert labels(town, f"桜ヶ丘一丁目公民館は{text}", "pred") == [label]


def test_a_text_has_the_pole_of_which_it_holds_just_one_side():
    assert poles("開始時刻") == poles("start time") == {-pole for pole in poles("終了時刻")} != set()
    assert poles("何時から何時まで") == poles("calendar") == set()


def test_an_english_label_is_worded_in_the_sense_that_suits_the_kb():
    index = zsnlu.load("sailboats.ttl").index
    assert index.wordings[index.predicates_labelled["draft"][0]].japanese == "喫水"
