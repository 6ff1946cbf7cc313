"""The bundled model on outside sets.

python -m eval.gold_sets SET ...         # a folder of KB files and questions.jsonl; A+B pools two
"""

from pathlib import Path

import zsnlu
from eval.confidence import calibration_errors, describe
from eval.output import HEADLINES, headlines, script_parser, table, write_report
from zsnlu.evaluation.gold import read_gold
from zsnlu.evaluation.metrics import Outcome, figures
from zsnlu.evaluation.run import ask
from zsnlu.kb.read import is_kb_file


def kb_files(folder: Path) -> list[Path]:
    return sorted(filter(is_kb_file, folder.iterdir()))


def score(folder: Path) -> list[Outcome]:
    nlu = zsnlu.load(kb_files(folder))
    return [ask(nlu, gold) for gold in read_gold(folder / "questions.jsonl", nlu.index.graph)]


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("sets", nargs="+")
    args = parser.parse_args()
    outcomes: dict[str, list[Outcome]] = {}
    everything = []
    for given in args.sets:
        parts = {Path(folder).name: score(Path(folder)) for folder in given.split("+")}
        pooled = [outcome for found in parts.values() for outcome in found]
        outcomes |= parts | {" + ".join(parts) if len(parts) < 3 else f"these {len(parts)}": pooled}
        everything += pooled
    results = {name: figures(found) for name, found in outcomes.items()}
    rows = ([name, len(outcomes[name]), *headlines(found)] for name, found in results.items())
    errors = calibration_errors(everything)
    method = "Written by `python -m eval.gold_sets`: the bundled model, at the default threshold."
    blocks = ["# Outside sets", method, table(["set", "questions", *HEADLINES], rows), describe(errors)]
    write_report(args.out, "gold_sets", blocks, {"sets": results, "calibration": errors})


if __name__ == "__main__":
    main()
