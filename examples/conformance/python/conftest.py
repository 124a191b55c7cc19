"""Runs each test on each transport, and on each revision that the installed client has."""

from collections.abc import AsyncIterator
from importlib import import_module, metadata
from itertools import product

import pytest

from connection import Connection

MAJOR = metadata.version("mcp").partition(".")[0]
ADAPTER = import_module(f"mcp{MAJOR}")


@pytest.fixture(scope="module")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(
    scope="module", params=list(product(["stdio", "http"], ADAPTER.REVISIONS)), ids="-".join
)
async def client(request: pytest.FixtureRequest) -> AsyncIterator[Connection]:
    transport, revision = request.param
    async with ADAPTER.connect(transport, revision) as connection:
        assert connection.revision == revision
        yield connection
