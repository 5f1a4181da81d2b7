"""The bot's one tool, create_lead: an MCP server, the client that calls it, and the leads that it stores."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, datetime
from typing import Any, NamedTuple

from chatproof.demo.faults import Fault
from chatproof.demo.telemetry import note, note_tool_error, operation

# These are not asked of the MCP server, as its SDK takes a second to load and is imported only for a lead.
TOOL_DEFINITIONS = [
    {
        "name": "create_lead",
        "description": "Pass a visitor's e-mail address to the sales team.",
        "parameters": {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]},
    }
]


class ModelToolCall(NamedTuple):
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: dict[str, Any]


class Leads:
    """Keeps the leads for as long as the server runs, and runs the calls that add one."""

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault
        self._leads: list[dict[str, Any]] = []
        self._thread = ThreadPoolExecutor(1)  # each call runs an event loop of its own there

    def find(self, part: str) -> list[dict[str, Any]]:
        return [lead for lead in self._leads if part.lower() in lead["email"].lower()]

    def run(self, call: ModelToolCall) -> str:
        """Runs the call in a span, and returns its result as the model is to see it."""
        with operation("execute_tool", call.name):
            result = self._thread.submit(copy_context().run, asyncio.run, self._over_mcp(call)).result()
            text = "".join(getattr(block, "text", "") for block in result.content)
            note({"tool.name": call.name, "tool.call.id": call.id, "tool.call.arguments": call.arguments})
            note({"tool.call.result": text})
            if result.is_error:
                note_tool_error(text)
        return f"Error: {text}" if result.is_error else text

    async def _over_mcp(self, call: ModelToolCall) -> Any:
        from mcp import Client
        from mcp.server import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError

        server = MCPServer("quillmoor-crm", log_level="CRITICAL")

        @server.tool()
        def create_lead(email: str) -> str:
            if "@" not in email:
                raise ToolError("that is no e-mail address")
            if self._fault == Fault.TOOL_FAILS:
                raise ToolError("attempt to write a readonly database")
            number = len(self._leads) + 1
            self._leads.append({"id": number, "email": email, "at": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"})
            return f"Lead {number} was created."

        async with Client(server) as client:
            return await client.call_tool(call.name, call.arguments)
