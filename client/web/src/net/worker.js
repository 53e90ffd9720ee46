// Registers `service-worker.js`. Browsers allow one only over HTTPS and on localhost.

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
