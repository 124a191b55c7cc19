/** Where the server under test is: its program, or its address. */
export function setting(name: "CONFORMANCE_SERVER" | "CONFORMANCE_URL"): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run .ci/outside, which starts the server`);
  return value;
}
