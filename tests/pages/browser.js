// Finds and starts Chromium, or the one that `CHROMIUM` names, or the Firefox that `FIREFOX` names.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

/** @param {string} name */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/games"];
  return folders.map((it) => join(it, name)).find((file) => existsSync(file));
}

/** The pages are files, so the browser is kept off the network. */
export async function launch() {
  if (process.env.FIREFOX) {
    const extraPrefsFirefox = {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    };
    const executablePath = process.env.FIREFOX;
    return puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  }
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium");
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-gpu"];
  // It will not start as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return executablePath ? puppeteer.launch({ executablePath, args, pipe: true }) : undefined;
}
