"""What the tests need of a client, whichever major version is installed."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

Fields = dict[str, Any]


def setting(name: str) -> str:
    """Where the server under test is: its program, or its address."""
    if name not in os.environ:
        raise RuntimeError(f"{name} is not set: run .ci/outside, which starts the server")
    return os.environ[name]


@dataclass
class Connection:
    """A connected client. Results are given as it parsed them, under their names on the wire."""

    revision: str
    list_tools: Callable[[], Awaitable[BaseModel]]
    call_tool: Callable[[str, Fields], Awaitable[BaseModel]]
    protocol_error: type[Exception]

    async def tools(self) -> dict[str, Fields]:
        return {tool["name"]: tool for tool in _fields(await self.list_tools())["tools"]}

    async def call(self, tool: str, arguments: Fields) -> Fields:
        return _fields(await self.call_tool(tool, arguments))


def _fields(result: BaseModel) -> Fields:
    return result.model_dump(mode="json", by_alias=True, exclude_unset=True)
