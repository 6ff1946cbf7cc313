"""`zsnlu kb inspect`, `zsnlu kb export` and `zsnlu kb init`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from zsnlu.api import load
from zsnlu.cli.kb_view import render_report
from zsnlu.cli.options import Commands, add_command, add_model, add_name_column, add_settings
from zsnlu.console import show, show_json
from zsnlu.errors import ZsnluError
from zsnlu.inspection import inspect
from zsnlu.settings import read_settings
from zsnlu.sources import find_kb
from zsnlu.storage import write_atomically


def register(commands: Commands) -> None:
    kb = commands.add_parser("kb", help="look into a KB, export it, or start its settings").add_subparsers(
        required=True, metavar="ACTION"
    )
    inspecting = add_command(kb, "inspect", "show what zsnlu sees in a KB, and how to improve it", _inspect)
    inspecting.add_argument("--json", action="store_true", help="print one JSON object")
    add_model(inspecting)
    exporting = add_command(kb, "export", "write a table, or any KB, as Turtle", _export)
    exporting.add_argument("--out", type=Path, metavar="FILE", help="a new file (default: stdout)")
    starting = add_command(kb, "init", "write a commented settings file from what zsnlu sees", _init)
    starting.add_argument(
        "--out", type=Path, metavar="FILE", help="a new file (default: that of --settings, else zsnlu.toml)"
    )
    for parser in (inspecting, exporting, starting):
        count = "+" if parser is exporting else "*"
        parser.add_argument("files", nargs=count, metavar="FILE", help="RDF or tables; together they form one KB")
        if parser is not exporting:
            parser.add_argument("--endpoint", metavar="URL", help="a SPARQL 1.1 endpoint, in place of files")
        add_settings(parser)
        add_name_column(parser)


def _report(args: Namespace, settings: str | None, model: str | None = None) -> dict[str, Any]:
    kb = args.files or None
    return inspect(load(kb, endpoint=args.endpoint, settings=settings, model=model, name_column=args.name_column).index)


def _inspect(args: Namespace) -> int:
    report = _report(args, args.settings, args.model)
    show_json(report) if args.json else show(render_report(report))
    return 0


def _check_is_new(out: Path | None) -> None:
    if out and out.exists():
        raise ZsnluError(f"{out} exists and is left as it is. Choose another name, or remove it first.")


def _init(args: Namespace) -> int:
    from zsnlu.cli.settings_draft import draft_settings

    _check_is_new(out := args.out or Path(args.settings or "zsnlu.toml"))
    settings = args.settings if args.out else None
    write_atomically(out, draft_settings(_report(args, settings)))
    show(f"Wrote {out}. Edit it, and use it with --settings {out}")
    return 0


def _export(args: Namespace) -> int:
    from zsnlu.kb.read import to_turtle

    _check_is_new(args.out)
    turtle = to_turtle([find_kb(given) for given in args.files], args.name_column, read_settings(args.settings))
    if args.out:
        write_atomically(args.out, turtle)
    else:
        show(turtle.decode().replace("\t", "    ").rstrip("\n"))  # tabs in literals are already escaped
    return 0
