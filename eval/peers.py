"""Two simple peers through the same scorer: label matching, and a sentence encoder's nearest label.

    python -m eval.peers [FOLDER ...]

A folder holds KB files and questions.jsonl. The two sample domains are always scored.
The encoders need the extra `research`; `--encoders` with no name skips them.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from eval.gold_sets import kb_files
from eval.output import headlines, script_parser, table, write_report
from zsnlu.errors import require
from zsnlu.evaluation.gold import read_gold
from zsnlu.evaluation.metrics import Outcome, Record, figures
from zsnlu.kb.compile import read_kb
from zsnlu.kb.graph import Graph
from zsnlu.text.normal import normalize
from zsnlu.training.domains import bundled_source

ENCODERS = ["paraphrase-multilingual-MiniLM-L12-v2", "LaBSE"]
Encode = Callable[[list[str]], np.ndarray]
Labels = list[tuple[str, str, Record]]  # a name, its role and its entry


def load_encoder(name: str) -> Encode:
    require("sentence_transformers", "research")
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
    return lambda texts: np.asarray(model.encode(texts, normalize_embeddings=True))


def labels_of(graph: Graph) -> Labels:
    """Longest first."""
    labels = [(name, "pred", {"id": p.id, "label": p.label}) for p in graph.predicates for name in p.names]
    subjects = np.unique(graph.facts[:, 0]).tolist()
    for role, terms in (("subj", subjects), ("obj", sorted(set(graph.values()) - set(subjects)))):
        for term in terms:
            entry = {"id": graph.text(term), "label": graph.label(term)}
            labels += [(name, role, entry) for name in (graph.label(term), *graph.other_names(term))]
    normal = [(normalize(name), role, entry) for name, role, entry in labels if len(name) > 1]
    return sorted(normal, key=lambda label: -len(label[0]))


def match_labels(text: str, labels: Labels) -> tuple[list[Record], str]:
    """The labels that a text holds, and the text without its subjects."""
    spans, left, unnamed = [], normalize(text), normalize(text)
    for name, role, entry in labels:
        if name in left:
            spans.append({"role": role, "entry": entry})
            left, unnamed = left.replace(name, "\0"), unnamed.replace(name, "") if role == "subj" else unnamed
    return spans, unnamed


class NearestLabel:
    """Names by label matching, else the nearest name; the predicate is the label nearest to the rest."""

    def __init__(self, labels: Labels, encode: Encode) -> None:
        self.labels, self.encode = labels, encode
        self.of_role = {role: [label for label in labels if label[1] == role] for role in ("subj", "pred")}
        self.vectors = {role: encode([name for name, _, _ in found]) for role, found in self.of_role.items()}

    def map(self, texts: Sequence[str]) -> list[list[Record]]:
        matched, results = [match_labels(text, self.labels) for text in texts], []
        for (spans, _), vector in zip(matched, self.encode([rest for _, rest in matched]), strict=True):
            names = [span for span in spans if span["role"] != "pred"]
            for role in ("pred",) if names else ("subj", "pred"):
                names.append(
                    {"role": role, "entry": self.of_role[role][int((self.vectors[role] @ vector).argmax())][2]}
                )
            results.append(names)
        return results


def main(argv: list[str] | None = None) -> None:
    parser = script_parser(__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--encoders", nargs="*", default=ENCODERS)
    args = parser.parse_args(argv)
    samples = map(bundled_source, ("sightseeing", "insurance"))
    sets = {source.name: (source.kb_files, source.corpus_files[0]) for source in samples}
    sets |= {folder.name: (kb_files(folder), folder / "questions.jsonl") for folder in args.folders}
    encoders, results = {name: load_encoder(name) for name in args.encoders}, {}
    for name, (files, questions) in sets.items():
        graph = read_kb(files)
        labels, gold = labels_of(graph), read_gold(questions, graph)
        texts = [question.text for question in gold]
        spans = {"label matching": [match_labels(text, labels)[0] for text in texts]}
        spans |= {peer: NearestLabel(labels, encode).map(texts) for peer, encode in encoders.items()}
        results[name] = {
            peer: figures([Outcome(question, {"spans": found}) for question, found in zip(gold, given, strict=True)])
            for peer, given in spans.items()
        }
    roles = ("subj", "pred", "hard", "obj")
    rows = ([name, peer, *headlines(found, roles)] for name, peers in results.items() for peer, found in peers.items())
    method = "F over entries, written by `python -m eval.peers`. An encoder takes the label nearest to the question."
    write_report(args.out, "peers", ["# Peers", method, table(["set", "peer", *roles], rows)], results)


if __name__ == "__main__":
    main()
