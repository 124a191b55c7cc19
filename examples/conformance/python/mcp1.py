"""Connects with version 1 of the official client."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from connection import Connection, setting

REVISIONS = ["2025-11-25"]


@asynccontextmanager
async def connect(transport: str, _revision: str) -> AsyncIterator[Connection]:
    async with AsyncExitStack() as stack:
        if transport == "stdio":
            program = StdioServerParameters(command=setting("CONFORMANCE_SERVER"))
            read, write = await stack.enter_async_context(stdio_client(program))
        else:
            http = streamable_http_client(setting("CONFORMANCE_URL"))
            read, write, _ = await stack.enter_async_context(http)
        session = await stack.enter_async_context(ClientSession(read, write))
        revision = str((await session.initialize()).protocolVersion)
        yield Connection(revision, session.list_tools, session.call_tool, McpError)
