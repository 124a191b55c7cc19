// Each major version of the official client, on each transport and revision that it has.

import assert from "node:assert/strict";

import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { setting } from "./setting.ts";

/** What the two versions have in common. */
export interface Client {
  listTools(): Promise<{ tools: { name: string; inputSchema: { properties?: unknown }; outputSchema?: unknown }[] }>;
  callTool(call: { name: string; arguments: Record<string, unknown> }): Promise<unknown>;
  close(): Promise<void>;
}

const INFO = { name: "conformance", version: "1.0.0" };
const PROGRAM = { command: setting("CONFORMANCE_SERVER"), stderr: "ignore" } as const;
const ADDRESS = new URL(setting("CONFORMANCE_URL"));

async function connect1(transport: Stdio1 | Http1): Promise<Client> {
  const client = new Client1(INFO);
  await client.connect(transport);
  return client;
}

async function connect2(transport: v2.Transport, revision: string): Promise<Client> {
  const mode = revision === "2025-11-25" ? "legacy" : "auto";
  const client = new v2.Client(INFO, { versionNegotiation: { mode } });
  await client.connect(transport);
  const negotiated = client.getNegotiatedProtocolVersion();
  if (negotiated !== revision) await client.close();
  assert.equal(negotiated, revision);
  return client;
}

export const connections: Record<string, () => Promise<Client>> = {
  "sdk 1, stdio": () => connect1(new Stdio1(PROGRAM)),
  "sdk 1, HTTP": () => connect1(new Http1(ADDRESS)),
};
for (const revision of ["2025-11-25", "2026-07-28"]) {
  connections[`client 2, stdio, ${revision}`] = () => connect2(new Stdio2(PROGRAM), revision);
  connections[`client 2, HTTP, ${revision}`] = () =>
    connect2(new v2.StreamableHTTPClientTransport(ADDRESS), revision);
}
