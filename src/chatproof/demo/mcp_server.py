"""The MCP server with the lead tool, and a client's call of it."""

import sqlite3
from typing import Any

from mcp import Client
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from chatproof.demo.leads import Leads


def crm_server(leads: Leads) -> MCPServer:
    server = MCPServer("quillmoor-crm", log_level="CRITICAL")

    @server.tool()
    def create_lead(email: str) -> str:
        """Pass a visitor's e-mail address to the sales team."""
        if "@" not in email:
            raise ToolError("that is no e-mail address")
        try:
            return f"Lead {leads.add(email)} was created."
        except (sqlite3.Error, UnicodeError) as error:
            raise ToolError(str(error)) from None

    return server


async def call_tool(server: MCPServer, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    """The result, and whether it is an error."""
    async with Client(server) as client:
        result = await client.call_tool(name, arguments)
    return "".join(getattr(block, "text", "") for block in result.content), result.is_error
