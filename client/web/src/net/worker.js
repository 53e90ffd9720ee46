// Registers `service-worker.js`. Browsers allow one only over HTTPS and on localhost.
// The worker opens the page while the server is away, from the copy that is made here.

import { language } from "../ui/texts.js";
import { fileUrl } from "./files.js";

// This starts late, so that it does not slow down the first screen.
const KEEP_AFTER_MS = 1000;
const WORKER = "service-worker.js";
// The content security policy lets a script's address come only from a Trusted Types policy.
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("service-worker", { createScriptURL: () => WORKER });

export const registerWorker = async () => navigator.serviceWorker?.register(policy?.createScriptURL("") ?? WORKER);

/** Go where a tapped notification leads. The worker leaves that in a cache, since a page that is starting misses messages. */
export function followTaps() {
  async function follow() {
    const hash = await (await caches.match("tapped"))?.text();
    // If two calls race, only the one that deletes the cache navigates.
    if (hash && (await caches.delete("tapped"))) location.hash = hash;
  }
  // Over plain HTTP there are no caches, and a private window may refuse them.
  const look = () => follow().catch(() => {});
  navigator.serviceWorker?.addEventListener("message", look);
  addEventListener("visibilitychange", () => document.hidden || look());
  look();
}

const home = new URL(".", location.href).href;

/** Whether the page can be loaded again without the server. Over plain HTTP there are no `caches`. */
export let isPageKept = false;
const notePageKept = async () => (isPageKept = Boolean(await caches.match(home, { ignoreVary: true })));
notePageKept().catch(() => {});

/** The page works without a copy, and the next reconnect tries again. */
export const keepPageSoon = () => setTimeout(() => keepPage().catch(() => {}), KEEP_AFTER_MS);

/**
 * Copy this version's files, with the texts of one language. `index.html` goes in last, and only then does the version
 * before go out, so the copy is whole wherever this breaks off.
 */
async function keepPage() {
  if (!(await registerWorker())) return;
  const [cache, folder] = [await caches.open("page"), fileUrl("")];
  const page = await fetch(home);
  if (!page.ok || !(await page.clone().text()).includes(folder.slice(home.length))) return;
  /** @type {string[]} */
  const names = await (await fetch(fileUrl("files.json"))).json();
  const needed = names.filter((name) => !name.includes("texts/") || name.endsWith(`/${language}.json`));
  const kept = (await cache.keys()).map(({ url }) => url);
  // Fetch one file at a time, since a game may be using the network.
  for (const url of needed.map(fileUrl)) if (!kept.includes(url)) await cache.add(url);
  await cache.put(home, page);
  isPageKept = true;
  for (const url of kept) if (url.startsWith(`${home}static/`) && !url.startsWith(folder)) await cache.delete(url);
}
