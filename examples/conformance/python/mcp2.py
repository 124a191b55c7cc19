"""Connects with version 2 of the official client."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp import Client, MCPError, StdioServerParameters

from connection import Connection, setting

REVISIONS = ["2025-11-25", "2026-07-28"]


@asynccontextmanager
async def connect(transport: str, revision: str) -> AsyncIterator[Connection]:
    program = StdioServerParameters(command=setting("CONFORMANCE_SERVER"))
    server = program if transport == "stdio" else setting("CONFORMANCE_URL")
    async with Client(server, mode="legacy" if revision == "2025-11-25" else "auto") as client:
        yield Connection(client.protocol_version, client.list_tools, client.call_tool, MCPError)
