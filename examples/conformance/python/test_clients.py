"""The official Python client takes every kind of reply."""

import json
import re
from pathlib import Path

import pytest

from connection import Connection, Fields

pytestmark = pytest.mark.anyio

CASES: list[Fields] = json.loads((Path(__file__).parents[1] / "cases.json").read_bytes())


def assert_fits(seen: object, expected: object) -> None:
    """Deep equality, in which an expected string that starts with `~` is a regular expression."""
    if isinstance(expected, str) and expected.startswith("~"):
        assert isinstance(seen, str)
        assert re.search(expected[1:], seen)
    elif isinstance(seen, dict) and isinstance(expected, dict):
        assert seen.keys() == expected.keys()
        for key, value in expected.items():
            assert_fits(seen[key], value)
    elif isinstance(seen, list) and isinstance(expected, list):
        for item, value in zip(seen, expected, strict=True):
            assert_fits(item, value)
    else:
        assert (type(seen), seen) == (type(expected), expected)


async def success(client: Connection, tool: str, arguments: Fields, blocks: object = ()) -> Fields:
    result = await client.call(tool, arguments)
    first, *others = result["content"]
    assert not result.get("isError"), first["text"]
    data: Fields = result["structuredContent"]
    assert data == json.loads(first["text"])
    assert_fits(others, blocks or [])
    return data


async def plain(client: Connection, tool: str, arguments: Fields) -> Fields:
    result = await client.call(tool, arguments)
    first, *others = result["content"]
    assert not result.get("isError"), first["text"]
    assert "structuredContent" not in result
    facts = result["_meta"]["failure-first/reply"]
    return {"plain": first["text"], "facts": facts, "blocks": others}


async def failure(client: Connection, tool: str, arguments: Fields) -> tuple[str, Fields]:
    result = await client.call(tool, arguments)
    (only,) = result["content"]
    assert result["isError"], only["text"]
    assert "structuredContent" not in result
    return only["text"], result["_meta"]["failure-first/failure"]


async def pages(client: Connection, tool: str, arguments: Fields, by: str) -> list[Fields]:
    found = [await success(client, tool, arguments)]
    while not found[-1]["complete"]:
        assert len(found) < 100, "the pages do not end"
        found.append(await success(client, tool, arguments | {by: found[-1][f"next_{by}"]}))
    return found


async def test_a_tool_has_an_output_schema_unless_it_may_be_plain(client: Connection) -> None:
    tools = await client.tools()
    for name in [*(case["tool"] for case in CASES), "task_status", "task_cancel", "read_result"]:
        if name.startswith(("plain_", "task_")):
            assert "outputSchema" not in tools[name]
        else:
            assert tools[name]["outputSchema"]["type"] == "object"


async def test_the_client_refuses_a_reply_that_breaks_its_schema(client: Connection) -> None:
    """Without this, the other tests could pass with a client that checks nothing."""
    with pytest.raises(RuntimeError, match="Invalid structured content"):
        await client.call("breaks_its_schema", {})


async def test_an_unknown_tool_is_a_protocol_error(client: Connection) -> None:
    with pytest.raises(client.protocol_error, match="absent"):
        await client.call("absent", {})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
async def test_case(client: Connection, case: Fields) -> None:
    if "data" in case:
        data = await success(client, case["tool"], case["arguments"], case.get("blocks"))
        assert_fits(data, case["data"])
    elif "plain" in case:
        reply = await plain(client, case["tool"], case["arguments"])
        assert_fits(reply, {key: case.get(key, []) for key in reply})
    else:
        text, facts = await failure(client, case["tool"], case["arguments"])
        assert_fits(text, case["text"])
        assert_fits({key: facts[key] for key in case["failure"]}, case["failure"])


async def test_cursors_lead_through_every_row(client: Connection) -> None:
    rows = [row for page in await pages(client, "planets", {}, "cursor") for row in page["items"]]
    assert rows == [["Mercury", 0], ["Venus", 0], ["Earth", 1], ["Mars", 2]]


async def test_offsets_lead_through_a_whole_text(client: Connection) -> None:
    parts = await pages(client, "numbered_lines", {"count": 100}, "offset")
    assert len(parts) > 1
    whole = "".join(f"línea {number} 🦀\n" for number in range(1, 101))
    assert "".join(part["text"] for part in parts) == whole


async def test_read_result_pages_and_searches_what_was_cut(client: Connection) -> None:
    kept = {"result_id": (await success(client, "kept_log", {}))["result_id"]}
    parts = await pages(client, "read_result", kept, "offset")
    assert len(parts) > 1
    whole = "".join(f"línea {number} 🦀\n" for number in range(1, 101))
    assert "".join(part["text"] for part in parts) == whole
    found = await success(client, "read_result", kept | {"find": "línea 100"})
    assert (found["text"], found["offsets"]) == ("offset 1476: línea 100 🦀\n", [1476])


async def test_task_status_gives_the_reply_of_an_async_tool(client: Connection) -> None:
    handle = await success(client, "count_later", {"to": 3, "limit": 5})
    assert_fits(handle, {"complete": False, "notice": "~.", "task_id": "~.", "status": "working"})
    data = await success(client, "task_status", {"task_id": handle["task_id"], "wait_seconds": 45})
    assert data == {"complete": True, "returned": 3, "total": 3, "items": [1, 2, 3]}


async def test_the_task_tools_give_the_result_of_a_plain_tool(client: Connection) -> None:
    handle = await plain(client, "plain_later", {})
    task = {"task_id": handle["facts"]["task_id"]}
    assert_fits(handle["plain"], f"~^complete: false\n.*{task['task_id']}")
    result = await plain(client, "task_status", task | {"wait_seconds": 45})
    assert_fits(result["plain"], "~^complete: true\n\nfn main")
    assert [block["type"] for block in result["blocks"]] == ["image"]
    assert await plain(client, "task_cancel", task) == result


async def test_a_task_shows_its_progress_and_can_be_cancelled(client: Connection) -> None:
    task = {"task_id": (await success(client, "count_later", {"to": 2000}))["task_id"]}
    for _ in range(300):
        status = await success(client, "task_status", task | {"wait_seconds": 0.1})
        if "progress" in status:
            break
    assert status["status"] == "working"
    assert (status["progress"]["total"], status["progress"]["message"]) == (2000, "counting")
    _, facts = await failure(client, "task_cancel", task)
    assert facts["code"] == "TASK_CANCELLED"


async def test_work_goes_on_past_a_timeout(client: Connection) -> None:
    _, facts = await failure(client, "slow_compute", {"seconds": 2, "label": "slow"})
    assert facts["code"] == "TIMEOUT_STILL_RUNNING"
    data = await success(client, "task_status", {"task_id": facts["task_id"], "wait_seconds": 45})
    assert data == {"complete": True, "text": "slow took 2 s"}
