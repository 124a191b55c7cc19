// Runs the official conformance suite, and judges every scenario in it.
//
// The suite's own exit code ignores the scenarios that it does not score, the task scenarios among
// them, and its summary ticks a scenario that was skipped.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";

import { setting } from "./setting.ts";

const SUITE = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance");

const Requirements = z.object({
  server: z.array(z.string()).nonempty(),
  not_scored: z.array(z.object({ scenario: z.string(), leg: z.string() })),
});
const Checks = z.array(
  z.object({ id: z.string(), status: z.string(), errorMessage: z.string().optional() }),
);
const Exceptions = z.record(z.string(), z.object({ outcome: z.string(), cause: z.string() }));
type Checks = z.infer<typeof Checks>;
type Exceptions = z.infer<typeof Exceptions>;

function read(...path: string[]): unknown {
  return parse(readFileSync(join(...path), "utf8"));
}

/** The checks of each scenario that ran to its end. */
function run(revision: string): Map<string, Checks> {
  const results = mkdtempSync(join(tmpdir(), "conformance-"));
  try {
    const options = ["--url", setting("CONFORMANCE_URL"), "--requirements", revision];
    const command = [join(SUITE, "dist/index.js"), "server", ...options, "--output-dir", results];
    spawnSync(process.execPath, command, { stdio: ["ignore", "ignore", "inherit"] });
    // A scenario that throws leaves its folder empty.
    const ended = readdirSync(results).filter((it) => existsSync(join(results, it, "checks.json")));
    return new Map(
      ended.map((folder) => [
        folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
        Checks.parse(read(results, folder, "checks.json")),
      ]),
    );
  } finally {
    rmSync(results, { recursive: true });
  }
}

function outcome(checks: Checks): string {
  const has = (status: string) => checks.some((check) => check.status === status);
  if (has("FAILURE")) return "failed";
  if (has("WARNING")) return "warned";
  if (has("SKIPPED")) return "skipped";
  return has("SUCCESS") ? "passed" : "unfinished";
}

/** Prints the counts, and returns how many scenarios did not end as expected. */
function judge(revision: string, exceptions: Exceptions): number {
  const required = Requirements.parse(read(SUITE, "requirements", `${revision}.yaml`));
  const unscored = required.not_scored.filter((it) => it.leg === "server").map((it) => it.scenario);
  const groups = {
    scored: required.server,
    task: unscored.filter((name) => name.startsWith("tasks-")),
    "other unscored": unscored.filter((name) => !name.startsWith("tasks-")),
  };
  const results = run(revision);
  const checksOf = (name: string) => results.get(name) ?? [];

  for (const [group, names] of Object.entries(groups).filter(([, names]) => names.length > 0)) {
    const passed = names.filter((name) => outcome(checksOf(name)) === "passed");
    console.log(`${revision}: ${passed.length} of ${names.length} ${group} scenarios passed`);
  }
  let surprises = 0;
  for (const name of new Set([...required.server, ...unscored, ...Object.keys(exceptions)])) {
    const [seen, expected] = [outcome(checksOf(name)), exceptions[name]];
    if (seen !== (expected?.outcome ?? "passed")) {
      surprises += 1;
      console.log(`  UNEXPECTED ${name}: ${seen}, expected ${expected?.outcome ?? "passed"}`);
      for (const { id, status, errorMessage } of checksOf(name)) {
        if (status !== "SUCCESS") console.log(`    ${status} ${id} ${errorMessage ?? ""}`);
      }
    } else if (expected) {
      console.log(`  ${name}: ${seen}, as expected. ${expected.cause}`);
    }
  }
  return surprises;
}

const expectations = z
  .object({ "2026-07-28": Exceptions, "2025-11-25": Exceptions })
  .parse(read(import.meta.dirname, "../expected-failures.yaml"));
for (const [revision, exceptions] of Object.entries(expectations)) {
  if (judge(revision, exceptions) > 0) process.exitCode = 1;
}
