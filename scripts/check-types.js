// Run `tsc --checkJs`. It also checks whatever a file imports, so the exempt are sifted out after.

import { spawnSync } from "node:child_process";
import { EXEMPT } from "./exempt.js";

const command = ["node_modules/typescript/bin/tsc", "--checkJs", "--pretty", "false"];
const tsc = spawnSync(process.execPath, command, { encoding: "utf8", maxBuffer: Infinity });
const faults = tsc.stdout
  .split(/^(?=\S)/m)
  .filter((fault) => fault && !EXEMPT.some((path) => fault.startsWith(`${path}(`)));
const failed = faults.length > 0 || tsc.stderr !== "" || tsc.status === null;
process.stdout.write(faults.join("") + tsc.stderr);
process.exitCode = failed ? 1 : 0;
