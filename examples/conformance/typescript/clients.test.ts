// The official TypeScript clients take every kind of reply.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { z } from "zod";

import { type Client, connections } from "./connections.ts";
import { assertFits, failure, Fields, plain, success } from "./replies.ts";

const Call = z.object({ name: z.string(), tool: z.string(), arguments: Fields });
const Case = z.union([
  Call.extend({ data: Fields, blocks: z.array(Fields).default([]) }),
  Call.extend({ plain: z.string(), facts: Fields, blocks: z.array(Fields).default([]) }),
  Call.extend({ text: z.string(), failure: Fields }),
]);
const cases = z
  .array(Case)
  .nonempty()
  .parse(JSON.parse(readFileSync(new URL("../cases.json", import.meta.url), "utf8")));

async function check(client: Client, expected: z.infer<typeof Case>): Promise<void> {
  if ("data" in expected) {
    const { data, blocks } = expected;
    assertFits(await success(client, expected.tool, expected.arguments), { data, blocks });
    return;
  }
  if ("plain" in expected) {
    const { plain: text, facts, blocks } = expected;
    assertFits(await plain(client, expected.tool, expected.arguments), { text, facts, blocks });
    return;
  }
  const { text, facts } = await failure(client, expected.tool, expected.arguments);
  assertFits(text, expected.text);
  for (const [key, value] of Object.entries(expected.failure)) assertFits(facts[key], value);
}

async function pages(client: Client, tool: string, given: Fields, by: string): Promise<Fields[]> {
  const all: Fields[] = [];
  for (let position = {}; all.length < 100; ) {
    const { data } = await success(client, tool, { ...given, ...position });
    all.push(data);
    if (data.complete) return all;
    position = { [by]: data[`next_${by}`] };
  }
  assert.fail(`the pages of ${tool} do not end`);
}

const flows: Record<string, (client: Client) => Promise<void>> = {
  async "the tools are listed with output schemas, unless they may reply in plain form"(client) {
    const { tools } = await client.listTools();
    for (const name of [...cases.map((it) => it.tool), "task_status", "task_cancel", "read_result"]) {
      const listed = tools.find((tool) => tool.name === name);
      assert.ok(listed, name);
      assert.equal(listed.outputSchema === undefined, /^(plain|task)_/.test(name), name);
    }
  },

  async "a published pattern takes the texts that the server takes"(client) {
    const { tools } = await client.listTools();
    const Text = z.object({ pattern: z.string().optional(), description: z.string() });
    const { word, code, line } = z
      .object({ word: Text, code: Text.required(), line: Text.required() })
      .parse(tools.find((tool) => tool.name === "patterned")?.inputSchema.properties);
    assert.equal(word.pattern, undefined);
    assert.ok(word.description.includes("matching (?i)^[a-z]+$"));

    const samples = [
      ["code", code.pattern, ["id-{7}"], ["é-{7}", "id-{7}\n", "Aid-7z"]],
      ["line", line.pattern, ["a\u00a0b c", "a \r", "a \u2028", "a 🦀"], ["a\u00a0b", "a \n"]],
    ] as const;
    for (const [name, pattern, taken, refused] of samples) {
      const regex = new RegExp(pattern, "u");
      for (const text of taken) {
        assert.match(text, regex);
        await success(client, "patterned", { [name]: text });
      }
      for (const text of refused) {
        assert.doesNotMatch(text, regex);
        assert.equal((await failure(client, "patterned", { [name]: text })).facts.code, "PARAM_INVALID");
      }
    }
  },

  // Without this, the other tests could pass with a client that checks nothing.
  async "the client refuses a reply that breaks its schema"(client) {
    await assert.rejects(client.callTool({ name: "breaks_its_schema", arguments: {} }), /schema/);
  },

  async "an unknown tool is a protocol error"(client) {
    await assert.rejects(client.callTool({ name: "absent", arguments: {} }), { code: -32602 });
  },

  async "cursors lead through every row"(client) {
    const rows = (await pages(client, "planets", {}, "cursor")).flatMap((page) => page.items);
    assert.deepEqual(rows, [["Mercury", 0], ["Venus", 0], ["Earth", 1], ["Mars", 2]]);
  },

  async "offsets lead through a whole text"(client) {
    const parts = await pages(client, "numbered_lines", { count: 100 }, "offset");
    const lines = Array.from({ length: 100 }, (_, index) => `línea ${index + 1} 🦀\n`);
    assert.ok(parts.length > 1);
    assert.equal(parts.map((part) => part.text).join(""), lines.join(""));
  },

  async "read_result pages and searches what was cut"(client) {
    const kept = { result_id: (await success(client, "kept_log", {})).data.result_id };
    const parts = await pages(client, "read_result", kept, "offset");
    const lines = Array.from({ length: 100 }, (_, index) => `línea ${index + 1} 🦀\n`);
    assert.ok(parts.length > 1);
    assert.equal(parts.map((part) => part.text).join(""), lines.join(""));
    const { data } = await success(client, "read_result", { ...kept, find: "línea 100" });
    assert.deepEqual([data.text, data.offsets], ["offset 1476: línea 100 🦀\n", [1476]]);
  },

  async "task_status gives the reply of an async tool"(client) {
    const { data: handle } = await success(client, "count_later", { to: 3, limit: 5 });
    assertFits(handle, { complete: false, notice: "~.", task_id: "~.", status: "working" });
    const wait = { task_id: handle.task_id, wait_seconds: 45 };
    const { data } = await success(client, "task_status", wait);
    assertFits(data, { complete: true, returned: 3, total: 3, items: [1, 2, 3] });
  },

  async "task_status and task_cancel give the result of a plain tool"(client) {
    const handle = await plain(client, "plain_later", {});
    const task_id = z.string().parse(handle.facts.task_id);
    assert.ok(handle.text.startsWith("complete: false\n") && handle.text.includes(task_id));
    const result = await plain(client, "task_status", { task_id, wait_seconds: 45 });
    assertFits(result.text, "~^complete: true\n\nfn main");
    assertFits(result.blocks, [{ type: "image", mimeType: "image/png", data: "~^iVBORw0KGgo" }]);
    assert.deepEqual(await plain(client, "task_cancel", { task_id }), result);
  },

  async "a task shows its progress, and can be cancelled"(client) {
    const { task_id } = (await success(client, "count_later", { to: 2000 })).data;
    let status: Fields = {};
    for (let tries = 0; !status.progress && tries < 300; tries++) {
      status = (await success(client, "task_status", { task_id, wait_seconds: 0.1 })).data;
    }
    assert.equal(status.status, "working");
    assert.partialDeepStrictEqual(status.progress, { total: 2000, message: "counting" });
    assert.equal((await failure(client, "task_cancel", { task_id })).facts.code, "TASK_CANCELLED");
  },

  async "work goes on past a timeout"(client) {
    const { facts } = await failure(client, "slow_compute", { seconds: 2, label: "slow" });
    assert.equal(facts.code, "TIMEOUT_STILL_RUNNING");
    const wait = { task_id: facts.task_id, wait_seconds: 45 };
    const { data } = await success(client, "task_status", wait);
    assertFits(data, { complete: true, text: "slow took 2 s" });
  },
};

for (const [label, connect] of Object.entries(connections)) {
  await test(label, async (suite) => {
    const client = await connect();
    suite.after(() => client.close());
    // A client checks replies only against the schemas that it has listed.
    await client.listTools();
    for (const it of cases) await suite.test(it.name, () => check(client, it));
    for (const [name, flow] of Object.entries(flows)) await suite.test(name, () => flow(client));
  });
}
