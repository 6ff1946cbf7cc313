"""`zsnlu train` and `zsnlu vectors`."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from zsnlu.cli.options import Commands, add_command, add_domain_vectors, add_kb, add_name_column, add_settings
from zsnlu.console import show, warn
from zsnlu.errors import UsageError
from zsnlu.method import PRESETS
from zsnlu.model import KIND
from zsnlu.settings import read_settings
from zsnlu.sources import find_kb
from zsnlu.storage import check_replaceable, read_text


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 1 << 32:
        raise ArgumentTypeError(f"give a whole number from 0 to {(1 << 32) - 1}")
    return int(text)


def register(commands: Commands) -> None:
    train = add_command(commands, "train", "train a model on annotated domains, for use on any KB", _train)
    train.add_argument("--src", action="extend", nargs="+", required=True, metavar="DOMAIN",
                       help="a bundled domain, `all` of them, or a folder of KB files and *.txt questions")  # fmt: skip
    train.add_argument("--out", type=Path, metavar="DIR", help="default: models/<source names>")
    train.add_argument("--method", choices=PRESETS, default="default", help="`paper` is the paper's own method")
    train.add_argument("--word-vectors", type=Path, metavar="FILE", help="word2vec file to replace the bundled table")
    train.add_argument("--new-parser", action="store_true", help="do not start from the bundled parser; needs `all`")
    add_domain_vectors(train)

    vectors = add_command(commands, "vectors", "train a domain's word2vec on a KB's text and a corpus", _vectors)
    add_kb(vectors)
    add_settings(vectors)
    vectors.add_argument("--corpus", action="append", default=[], type=Path, metavar="FILE", help="plain text")
    vectors.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new file, in word2vec text format")
    for parser in (train, vectors):
        add_name_column(parser)
        parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same result")


def _train(args: Namespace) -> int:
    from zsnlu.training.domains import ALL, find_sources
    from zsnlu.training.fit import train

    found = (source for given in args.src for source in find_sources(given))
    sources = list({source.corpus_files[0].resolve(): source for source in found}.values())  # `all` may repeat one
    out = args.out or Path("models") / "+".join(Path(given).resolve().name for given in args.src)
    check_replaceable(out, KIND)
    if args.new_parser and ALL not in args.src:
        raise UsageError("a new parser needs thousands of questions. Add `--src all`, or leave out --new-parser.")
    warn(f"training on {', '.join(args.src)}")
    method = PRESETS[args.method]
    options = args.seed, args.word_vectors, args.domain_vectors, args.name_column, args.new_parser
    train(sources, method, *options).save(out)
    show(f"Wrote {out}. Use it with --model {out}")
    return 0


def _vectors(args: Namespace) -> int:
    from zsnlu.kb.compile import read_kb
    from zsnlu.vectors.word2vec import check_is_replaceable, train_word2vec

    if not args.kb and not args.corpus:
        raise UsageError("nothing to train on. Give --kb, --corpus or both.")
    check_is_replaceable(args.out)
    texts = [line for path in args.corpus for line in read_text(path).splitlines()]
    if args.kb:
        texts += read_kb(list(map(find_kb, args.kb)), args.name_column, read_settings(args.settings)).sentences()
    show(f"Wrote {train_word2vec(texts, args.out, seed=args.seed)} words. Use them with --domain-vectors {args.out}")
    return 0
