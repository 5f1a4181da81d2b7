"""The orchestrator's side of the tools."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property
from typing import TYPE_CHECKING

from chatproof.demo.leads import Leads
from chatproof.demo.messages import Call
from chatproof.demo.telemetry import operation

if TYPE_CHECKING:
    from mcp.server import MCPServer

# Not asked of the server, whose SDK takes a second to load, and is needed only for a lead.
DEFINITIONS = [
    {
        "name": "create_lead",
        "description": "Pass a visitor's e-mail address to the sales team.",
        "parameters": {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]},
    }
]


class Tools:
    def __init__(self, leads: Leads) -> None:
        self._leads = leads
        self._thread = ThreadPoolExecutor(1)  # with an event loop of its own

    def run(self, call: Call) -> tuple[str, bool]:
        """The result, and whether it is an error."""
        with operation("execute_tool", call.tool, tool_name=call.tool, tool_call_id=call.id) as note:
            result, is_error = self._thread.submit(copy_context().run, self._call, call).result()
            note(tool_call_arguments=call.arguments, tool_call_result=result)
            if is_error:
                note(error_type="tool_error", tool_call_result=result)
        return result, is_error

    def _call(self, call: Call) -> tuple[str, bool]:
        from chatproof.demo.mcp_server import call_tool

        return asyncio.run(call_tool(self._server, call.tool, call.arguments))

    @cached_property
    def _server(self) -> "MCPServer":
        from chatproof.demo.mcp_server import crm_server

        return crm_server(self._leads)
