// Shows each Web Push message as a notification, and opens its room on a tap. While the server is away, it opens the
// copy of the page that net/worker.js has made.

import { isolated } from "./ui/direction.js";

/** The page's TypeScript settings have no types for a service worker. */
const worker = /** @type {any} */ (self);
// A machine that sleeps does not refuse a connection. It never answers.
const PAGE_WITHIN_MS = 4000;
/** @type {Record<string, string>} */
const NEWS_TEXTS = {
  turn: "turn.mine",
  clock: "news.clock",
  offer: "news.offer",
  claim: "news.claim",
  arrived: "people.arrived",
  over: "news.over",
  invited: "news.invited",
};

/**
 * A language's texts, which the page caches when it subscribes.
 * @param {string} language
 * @returns {Promise<Record<string, string>>}
 */
async function textsIn(language) {
  const address = `texts/${encodeURIComponent(language)}.json`;
  return ((await caches.match(address)) ?? (await fetch(address))).json();
}

/** @type {(room: string) => Promise<Notification[]>} */
const shownAbout = async (room) => (room ? worker.registration.getNotifications({ tag: room }).catch(() => []) : []);

/**
 * Whatever fails, something is shown: Safari ends a subscription whose messages show nothing.
 * @param {{json: () => any}} data
 */
async function show(data) {
  let [title, tag, options] = ["Shorewalk", "", {}];
  try {
    const { room, player, what, with: name, label, language } = data.json();
    title = isolated(label || name || title);
    tag = room ?? "";
    const address = new URLSearchParams({ room, player, what, at: `${Date.now()}` });
    options = { renotify: Boolean(room), data: `#${address}` };
    const text = (await textsIn(language ?? "en"))[NEWS_TEXTS[what]];
    options = {
      ...options,
      lang: language ?? "en",
      dir: "ltr",
      body: text.replace("{name}", () => isolated(name ?? "?")),
    };
  } catch {
    // Show what there is so far.
  }
  const older = await shownAbout(tag);
  await worker.registration.showNotification(title, { icon: "icon.png", tag, ...options });
  // Other browsers have replaced those of the same tag by now. Safari would pile them up.
  if ((await shownAbout(tag)).length > 1) for (const notification of older) notification.close();
}

/**
 * iOS starts a closed app at its start address, whatever is asked for, and its page misses messages at first. So the
 * page reads the address from a cache, in `followTaps`. If a full disk prevents that, the page opens where it was.
 * @param {string} hash
 */
async function openRoom(hash) {
  await caches
    .open("tapped")
    .then((cache) => cache.put("tapped", new Response(hash)))
    .catch(() => {});
  const { scope } = worker.registration;
  /** @type {{url: string, focus: () => Promise<unknown>, postMessage: (hash: string) => void}[]} */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  // The browser lists first the tab that had the focus last.
  const open = tabs.find(({ url }) => new URL(".", url).href === scope);
  if (!open) return worker.clients.openWindow(scope);
  open.postMessage(hash);
  return open.focus();
}

/** @param {Request | string} request A browser that blocks its storage has no copy. */
const keptCopy = (request) => caches.match(request, { cacheName: "page", ignoreVary: true }).catch(() => undefined);

/** @param {Request} request */
async function openPage(request) {
  const { scope } = worker.registration;
  const kept = await keptCopy(scope);
  if (!kept) return fetch(request);
  const fromServer = async () => {
    const answer = await fetch(request);
    // The browser's own cache may have answered with another version, whose files only the server has.
    const isOther = answer.ok && (await answer.clone().text()) !== (await kept.clone().text());
    const { status } = isOther ? await fetch(scope, { cache: "no-store", redirect: "manual" }) : answer;
    // A proxy answers 502 for a server that is down.
    return status < 500 ? answer : kept;
  };
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_WITHIN_MS, kept));
  return Promise.race([fromServer().catch(() => kept), late]);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const [{ request }, { scope }] = [event, worker.registration];
  if (request.mode === "navigate" && request.url.replace(/(index\.html)?([?#].*)?$/, "") === scope)
    event.respondWith(openPage(request));
  else if (request.url.startsWith(`${scope}static/`))
    event.respondWith(keptCopy(request).then((kept) => kept ?? fetch(request)));
});
worker.addEventListener("push", (/** @type {any} */ event) => event.waitUntil(show(event.data)));
worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openRoom(event.notification.data ?? ""));
});
