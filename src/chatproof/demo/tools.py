"""The bot's one tool, create_lead: an MCP server, the client that calls it, and the leads that it stores."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property
from typing import TYPE_CHECKING, Any

from chatproof.demo.faults import Fault
from chatproof.demo.messages import ModelToolCall
from chatproof.demo.telemetry import operation

if TYPE_CHECKING:
    from mcp.server import MCPServer

# These are not asked of the MCP server, as its SDK takes a second to load and is imported only for a lead.
TOOL_DEFINITIONS = [
    {
        "name": "create_lead",
        "description": "Pass a visitor's e-mail address to the sales team.",
        "parameters": {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]},
    }
]


class Leads:
    """The leads, in an SQLite database that lasts as long as the server."""

    def __init__(self, fault: Fault | None) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self._database.row_factory = sqlite3.Row
        self._database.execute("CREATE TABLE leads (id INTEGER PRIMARY KEY, email TEXT, at TEXT DEFAULT (datetime()))")
        if fault == Fault.TOOL_FAILS:
            self._database.execute("PRAGMA query_only = ON")

    def add(self, email: str) -> int | None:
        with self._lock:
            return self._database.execute("INSERT INTO leads (email) VALUES (?)", [email]).lastrowid

    def find(self, part: str) -> list[dict[str, Any]]:
        with self._lock:
            rows = self._database.execute("SELECT * FROM leads WHERE instr(lower(email), lower(?))", [part])
            return list(map(dict, rows))


class ToolRunner:
    """Runs the calls that the model asks for, each in a span."""

    def __init__(self, leads: Leads) -> None:
        self._leads = leads
        self._thread = ThreadPoolExecutor(1)  # each call runs an event loop of its own there

    def run(self, call: ModelToolCall) -> tuple[str, bool]:
        """Returns the tool's result, and whether it is an error."""
        with operation("execute_tool", call.tool, tool_name=call.tool, tool_call_id=call.id) as note:
            result, is_error = self._thread.submit(copy_context().run, asyncio.run, self._call(call)).result()
            note(tool_call_arguments=call.arguments, tool_call_result=result)
            if is_error:
                note(error_type="tool_error", tool_call_result=result)
        return result, is_error

    async def _call(self, call: ModelToolCall) -> tuple[str, bool]:
        from mcp import Client

        async with Client(self._server) as client:
            result = await client.call_tool(call.tool, call.arguments)
        return "".join(getattr(block, "text", "") for block in result.content), result.is_error

    @cached_property
    def _server(self) -> "MCPServer":
        from mcp.server import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError

        server = MCPServer("quillmoor-crm", log_level="CRITICAL")

        @server.tool()
        def create_lead(email: str) -> str:
            """Pass a visitor's e-mail address to the sales team."""
            if "@" not in email:
                raise ToolError("that is no e-mail address")
            try:
                return f"Lead {self._leads.add(email)} was created."
            except (sqlite3.Error, UnicodeError) as error:
                raise ToolError(str(error)) from None

        return server
