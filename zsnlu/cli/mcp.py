"""`zsnlu mcp`. It imports the SDK only when it runs."""

from argparse import Namespace

from zsnlu.cli.options import Commands, add_command, add_nlu_options, add_source, load_nlu
from zsnlu.errors import require


def register(commands: Commands) -> None:
    parser = add_command(commands, "mcp", "answer an agent over MCP, on stdin and stdout", _mcp)
    add_source(parser)
    add_nlu_options(parser)


def _mcp(args: Namespace) -> int:
    require("mcp", "mcp")
    from zsnlu.mcp_server import make_server

    make_server(load_nlu(args)).run()
    return 0
