import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.examples import Example, Slot, text_key, text_problem
from zsnlu.joint.data.reading import read_training
from zsnlu.joint.data.schema import Schema
from zsnlu.joint.data.swapping import ValueSwapper
from zsnlu.joint.data.tagging import Utterance, misaligned, slots_at, tag_runs, tagged, word_spans
from zsnlu.joint.scores import score

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
texts = st.text("abA1 .京都へｶﾞ㈱㍿🍕\u3000\x00\u200b\u0301¨", min_size=1, max_size=12).filter(
    lambda t: not text_problem(t)
)


@quick
@given(texts, st.sets(st.integers(0, 12), max_size=6))
def test_no_label_is_lost_wherever_its_edges_fall(text, cuts):
    edges = sorted(cut for cut in cuts if cut <= len(text))
    slots = [Slot(f"s{a}", a, b) for a, b in pairwise(edges) if not text_problem(text[a:b])]
    example = Example(text, "i", tuple(slots))
    utterance = tagged(example)
    assert utterance.words
    assert [run.name for run in tag_runs(utterance.tags)] == [slot.name for slot in slots]
    if not misaligned(example):
        assert slots_at(word_spans(text), utterance.tags) == example.slots


def test_a_label_inside_a_word_takes_the_word_unless_two_share_it():
    inside = Example("the closestcinema", "i", (Slot("near", 4, 11),))
    shared = Example("the closestcinema", "i", (Slot("near", 4, 11), Slot("kind", 11, 17)))
    assert misaligned(inside) == [Slot("near", 4, 11)]
    assert tagged(inside) == Utterance(("the", " closestcinema"), "i", ("O", "B-near"))
    assert tagged(shared) == Utterance(("the", " closest", "cinema"), "i", ("O", "B-near", "B-kind"))


def test_swapping_keeps_values_within_their_intent():
    short = Utterance(("to", " Rome", "!"), "go", ("O", "B-city", "O"))
    long = Utterance(("New", " York"), "go", ("B-city", "I-city"))
    swapper, rng = ValueSwapper([short, long, Utterance(("Oslo",), "eat", ("B-city",))]), random.Random(0)
    swapped = Utterance(("to", " New", " York", "!"), "go", ("O", "B-city", "I-city", "O"))
    assert {swapper.swap(short, 1, rng) for _ in range(30)} == {short, swapped}


@pytest.mark.parametrize("seed", range(3))
def test_parts_share_no_text_and_keep_exactly_the_labels_asked_for(sample, seed):
    examples = read_training(sample)
    corpus = divide(examples * 2, [examples[0].text + " ", "新しい文"], labelled=60, development=10, seed=seed)
    keys = [text_key(t) for t in [*(e.text for e in [*corpus.labelled, *corpus.development]), *corpus.unlabelled]]
    assert (len(corpus.labelled), len(corpus.development)) == (50, 10)
    assert len(keys) == len(set(keys)) == len(examples) + 1
    assert corpus.schema.slots_of == Schema.of(corpus.labelled).slots_of


def test_impossible_sizes_and_conflicting_labels_are_told(caplog):
    examples = [Example("hi", "a", origin="line 1"), Example("Hi", "b", origin="line 2")]
    with pytest.raises(ZsnluError, match="1 distinct"):
        divide(examples, labelled=2)
    with pytest.raises(ZsnluError, match="Ask for 0 to 0"):
        divide(examples, development=1)
    assert "line 2 is left out: line 1 labels it otherwise" in caplog.text


def test_only_exact_spans_score():
    gold = [Example("abcdef", "x", (Slot("s", 0, 2), Slot("t", 3, 5))), Example("ab", "x", (Slot("s", 0, 2),))]
    found = [Example("abcdef", "x", (Slot("s", 0, 2), Slot("t", 3, 6))), Example("ab", "y")]
    scores = score(gold, found)
    assert (scores.intent_accuracy, scores.slot_precision, scores.slot_recall, scores.slot_f1) == (0.5, 0.5, 1 / 3, 0.4)
    assert scores.harmonic_mean == pytest.approx(4 / 9)
    assert score(gold, gold).exact_match == 1


def test_strict_iob_drops_a_slot_that_starts_with_an_inside_tag():
    spans, tags = [(n, n + 1) for n in range(5)], ["I-a", "I-a", "B-b", "I-b", "I-a"]
    assert [slot.name for slot in slots_at(spans, tags)] == ["a", "b", "a"]
    assert [(slot.name, slot.start, slot.end) for slot in slots_at(spans, tags, strict=True)] == [("b", 2, 4)]
