"""`zsnlu joint`: train, predict and eval. Each imports torch only when it runs."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from zsnlu.cli.batch import add_batch_options, require_text, run_batch
from zsnlu.cli.options import Commands, add_command
from zsnlu.console import show, show_json, warn
from zsnlu.errors import UsageError, require
from zsnlu.paths import RESOURCES

if TYPE_CHECKING:
    from zsnlu.joint import Prediction, Settings

SAMPLES = RESOURCES / "joint"
DATA_HELP = "a Snips folder, Rasa YAML or CoNLL"
SWITCHES = {
    "word_table": "the bundled word vectors",
    "characters": "spelling features",
    "crf": "the CRF layer",
    "self_training": "learning from its own confident predictions",
}


def register(commands: Commands) -> None:
    joint = commands.add_parser("joint", help="intents and slots from a few labels and an unlabelled log")
    actions = joint.add_subparsers(required=True, metavar="ACTION")
    _register_train(add_command(actions, "train", "train a model; the same command resumes an interrupted run", _train))

    predict = add_command(actions, "predict", "find the intent and slots of utterances", _predict)
    add_batch_options(predict)

    evaluate = add_command(actions, "eval", "score a model on labelled utterances", _evaluate)
    evaluate.add_argument("--data", required=True, metavar="PATH", help=f"{DATA_HELP}; a folder's validate_* files")
    evaluate.add_argument("--json", action="store_true", help="print the scores as JSON")

    for parser in (predict, evaluate):
        parser.add_argument("--model", required=True, type=Path, metavar="DIR", help="a folder that train wrote")
    for parser in actions.choices.values():
        parser.add_argument("--threads", type=int, default=1, metavar="N", help="default 1; more help an encoder")


def _register_train(train: ArgumentParser) -> None:
    train.add_argument("--data", required=True, metavar="PATH", help=f"{DATA_HELP}; try the sample assistant.yml")
    train.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write the model")
    train.add_argument("--labelled", type=int, metavar="N", help="keep N labels and use the rest as unlabelled text")
    train.add_argument("--unlabelled", metavar="FILE", help="one utterance a line; try the sample assistant-log.txt")
    train.add_argument("--development", type=int, metavar="N", help="labels that choose the epoch (default: a tenth)")
    train.add_argument("--schema", metavar="FILE", help="YAML of `intent: [slot, ...]` (default: as in the labels)")
    train.add_argument("--seed", type=int, metavar="S", help="default 0")
    train.add_argument("--epochs", type=int, metavar="N")

    model = train.add_argument_group("the model and its losses")
    backbone = model.add_mutually_exclusive_group()
    backbone.add_argument("--encoder", metavar="NAME", help="a Hugging Face encoder's name or folder as the backbone")
    backbone.add_argument("--paper", action="store_true", help="the paper's model and training, with no additions")
    model.add_argument(
        "--constraint-weight", type=float, metavar="W", help="of the Intent-slot-rel loss (0.1; 0 below 200 labels)"
    )
    model.add_argument("--one-hot-weight", type=float, metavar="W", help="of the One-hot loss (w_o)")
    model.add_argument("--swap-rate", type=float, metavar="P", help="how often a slot's value is exchanged")
    for name, meaning in SWITCHES.items():
        option = f"--no-{name.replace('_', '-')}"
        model.add_argument(option, dest=name, action="store_false", default=None, help=f"do without {meaning}")


def _train(args: Namespace) -> int:
    _start(args)
    from zsnlu import joint

    model = joint.train(
        _file_or_sample(args.data),
        args.out,
        labelled=args.labelled,
        unlabelled=args.unlabelled and _file_or_sample(args.unlabelled),
        development=args.development,
        schema=args.schema,
        settings=_settings(args),
    )
    epoch, held_out = model.record["epoch"], model.record["development_labels"]
    reason = "the last one, as no labels were held out"
    if held_out:
        reason = f"the best on {held_out} held-out labels ({joint.Scores(**model.record['development'][epoch - 1])})"
    show(f"Wrote {args.out}: epoch {epoch}, {reason}.")
    return 0


def _settings(args: Namespace) -> "Settings":
    from zsnlu.joint import Settings

    base = Settings.for_encoder(args.encoder) if args.encoder else Settings.paper() if args.paper else Settings()
    given = {field.name: getattr(args, field.name, None) for field in fields(base)}
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def _predict(args: Namespace) -> int:
    require_text(args)
    _start(args)
    from zsnlu import joint

    return run_batch(args, joint.load(args.model).predict, _render)


def _render(prediction: "Prediction") -> str:
    lines = [prediction.text, f"  {prediction.intent.name} ({prediction.intent.confidence:.2f})"]
    lines += [f"  {e.entity}{f' ({e.role})' if e.role else ''}: {e.value}" for e in prediction.entities]
    return "\n".join(lines)


def _evaluate(args: Namespace) -> int:
    _start(args)
    from zsnlu import joint

    scores = asdict(joint.evaluate(joint.load(args.model), _file_or_sample(args.data)))
    if args.json:
        show_json(scores)
    else:
        show(f"{'utterances':16}{scores.pop('utterances'):6}")
        for name, share in scores.items():
            show(f"{name.replace('_', ' '):16}{100 * share:6.1f}")
    return 0


def _file_or_sample(name: str) -> Path:
    path = Path(name)
    if not path.exists() and name == path.name and (SAMPLES / name).is_file():
        warn(f"using the bundled sample {name}")
        return SAMPLES / name
    return path


def _start(args: Namespace) -> None:
    if not 0 < args.threads <= 256:
        raise UsageError(f"--threads is {args.threads}. Give a number from 1 to 256.")
    require("torch", "joint")
    import torch

    # The LSTM's steps are too small to share, and threads that wait for a busy core slow it many times over.
    torch.set_num_threads(args.threads)
