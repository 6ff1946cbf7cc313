"""A KB as tools for an agent, over the Model Context Protocol."""

from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from zsnlu.api import NLU
from zsnlu.errors import ZsnluError
from zsnlu.inspection import outline
from zsnlu.text.clock import read_time
from zsnlu.version import __version__


def make_server(nlu: NLU) -> MCPServer:
    server = MCPServer("zsnlu", version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    def ask(text: str, context: dict[str, Any] | None = None, now: str | None = None) -> dict[str, Any]:
        """Answer a Japanese question from the knowledge base, with evidence.

        `status` is `answered`, `ambiguous` (it asks back) or `unknown` (look elsewhere). For a follow-up or a reply,
        pass the last result's `context`. `now` is the time of asking, in ISO 8601.
        """
        try:
            return nlu.ask(text, context, now=read_time(now) if now else None).to_dict()
        except ZsnluError as error:
            raise ToolError(str(error)) from error

    @tool
    def describe() -> dict[str, Any]:
        """The tables or classes of the knowledge base, and what each column holds."""
        return outline(nlu.index)

    return server
