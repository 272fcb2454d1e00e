// Finds and starts Chromium. `CHROMIUM` names it if it is not on the path.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @param {string} name */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/games"];
  return folders.map((it) => join(it, name)).find((file) => existsSync(file));
}

export async function launch() {
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium");
  return executablePath ? await chromium.launch({ executablePath }) : undefined;
}
