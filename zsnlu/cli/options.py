"""Options that several commands share."""

from argparse import ArgumentParser, Namespace, _ActionsContainer, _SubParsersAction
from collections.abc import Callable

from zsnlu.answer.dialogue import DEFAULT_THRESHOLD
from zsnlu.api import NLU, load

Commands = _SubParsersAction


def add_command(commands: Commands, name: str, summary: str, run: Callable[[Namespace], int]) -> ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def add_kb(parser: _ActionsContainer) -> None:
    parser.add_argument("--kb", action="append", metavar="FILE", help="RDF or a table; repeat for more")


def add_source(parser: ArgumentParser, required: bool = True) -> None:
    source = parser.add_mutually_exclusive_group(required=required)
    add_kb(source)
    source.add_argument("--endpoint", metavar="URL", help="a SPARQL 1.1 endpoint, in place of --kb")
    parser.add_argument("--refresh", action="store_true", help="harvest the endpoint's names and schema anew")


def add_name_column(parser: ArgumentParser) -> None:
    parser.add_argument("--name-column", metavar="HEADER", help="the column that names a table's rows")


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--settings", metavar="FILE", help="the owner's settings, as `kb init` writes them")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="DIR", help="a folder that `train` wrote (default: the bundled model)")


def add_domain_vectors(parser: ArgumentParser) -> None:
    parser.add_argument("--domain-vectors", metavar="FILE", help="a file that `vectors` wrote")


def add_nlu_options(parser: ArgumentParser, answers: bool = True) -> None:
    add_settings(parser)
    add_name_column(parser)
    add_model(parser)
    add_domain_vectors(parser)
    if answers:
        summary = f"least confidence to answer ({DEFAULT_THRESHOLD})"
        parser.add_argument("--threshold", type=float, metavar="P", help=summary)


def threshold_of(args: Namespace) -> float:
    """The option has no default of its own, so that `eval --compare` can tell whether it was given."""
    given = getattr(args, "threshold", None)
    return DEFAULT_THRESHOLD if given is None else given


def load_nlu(args: Namespace) -> NLU:
    return load(
        args.kb,
        endpoint=args.endpoint,
        refresh=args.refresh,
        settings=args.settings,
        model=args.model,
        name_column=args.name_column,
        domain_vectors=args.domain_vectors,
        threshold=threshold_of(args),
    )
