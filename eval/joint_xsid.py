"""Cross-validate the default joint model on xSID's Japanese utterances.

python -m eval.joint_xsid XSID
"""

import numpy as np
from sklearn.model_selection import GroupKFold

from eval.joint_runs import RunLog, experiment_parser
from eval.output import table
from zsnlu.joint import Settings
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.examples import text_key
from zsnlu.joint.data.reading import read_test
from zsnlu.storage import write_atomically

FOLDS = 5


def main() -> None:
    args = experiment_parser(__doc__, "joint_xsid").parse_args()
    examples = [example for path in sorted(args.data.glob("*.conll")) for example in read_test(path)]
    # Many texts recur, some with only another final mark; each stays within one fold.
    groups = [text_key(example.text).rstrip("?!。.") for example in examples]
    log = RunLog(args.runs)
    for fold, (training, test) in enumerate(GroupKFold(FOLDS).split(examples, groups=groups)):
        log.ensure({"fold": fold}, divide(examples[i] for i in training), Settings(), [examples[i] for i in test])

    rows = []
    for measure in ("intent_accuracy", "slot_f1", "exact_match"):
        scores = np.array([100 * run[measure] for run in log.runs])
        rows.append((measure, f"{scores.mean():.1f}", f"{scores.std(ddof=1):.1f}"))
    report = table(("measure", f"mean of {FOLDS} folds", "standard deviation"), rows)
    write_atomically(args.runs.with_suffix(".md"), f"# The default joint model on xSID, Japanese\n\n{report}\n")


if __name__ == "__main__":
    main()
