// What every reply must be, and how one is compared with a case.

import assert from "node:assert/strict";
import { z } from "zod";

import type { Client } from "./connections.ts";

export const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

const Result = z.object({
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })], Fields),
  structuredContent: Fields.optional(),
  isError: z.boolean().optional(),
  _meta: Fields.optional(),
});

export async function success(client: Client, name: string, given: Fields) {
  const result = Result.parse(await client.callTool({ name, arguments: given }));
  const [{ text }, ...blocks] = result.content;
  assert.ok(!result.isError, text);
  assert.deepEqual(result.structuredContent, JSON.parse(text));
  return { data: Fields.parse(result.structuredContent), blocks };
}

export async function plain(client: Client, name: string, given: Fields) {
  const result = Result.parse(await client.callTool({ name, arguments: given }));
  const [{ text }, ...blocks] = result.content;
  assert.ok(!result.isError, text);
  assert.equal(result.structuredContent, undefined);
  return { text, facts: Fields.parse(result._meta?.["failure-first/reply"]), blocks };
}

export async function failure(client: Client, name: string, given: Fields) {
  const result = Result.parse(await client.callTool({ name, arguments: given }));
  const [{ text }, ...blocks] = result.content;
  assert.equal(result.isError, true, text);
  assert.deepEqual([result.structuredContent, blocks], [undefined, []]);
  return { text, facts: Fields.parse(result._meta?.["failure-first/failure"]) };
}

/** Deep equality, in which an expected string that starts with `~` is a regular expression. */
export function assertFits(seen: unknown, expected: unknown): void {
  if (typeof expected === "string" && expected.startsWith("~")) {
    assert.match(z.string().parse(seen), new RegExp(expected.slice(1), "u"));
  } else if (seen && expected && typeof seen === "object" && typeof expected === "object") {
    assert.equal(Array.isArray(seen), Array.isArray(expected));
    assert.deepEqual(Object.keys(seen).sort(), Object.keys(expected).sort());
    for (const [key, value] of Object.entries(expected)) assertFits(Reflect.get(seen, key), value);
  } else {
    assert.equal(seen, expected);
  }
}
