// Shows each Web Push message as a notification, and opens its room on a tap. It also keeps a copy of index.html, so
// that the page can say when there is no network.

import { isolated } from "./ui/direction.js";

/** The page's types know no service worker. */
const worker = /** @type {any} */ (self);
/** @type {Record<string, string>} */
const NEWS_TEXTS = {
  turn: "turn.mine",
  offer: "news.offer",
  claim: "news.claim",
  arrived: "people.arrived",
  over: "news.over",
  invited: "news.invited",
};

/**
 * The page caches them when it subscribes.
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
    options = { renotify: Boolean(room), data: `#${new URLSearchParams({ room, player })}` };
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
 * iOS starts a closed app at its start address, whatever is asked for, and its page is deaf at first. So the page
 * fetches the address from a cache, in `followTaps`. With a full disk, it opens where it was.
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
  // The one that had the focus last comes first.
  const open = tabs.find(({ url }) => new URL(".", url).href === scope);
  if (!open) return worker.clients.openWindow(scope);
  open.postMessage(hash);
  return open.focus();
}

/** @param {Request} request */
async function fetchAndKeepPage(request) {
  const answer = await fetch(request);
  // Not awaited: a full disk must not keep the page from opening.
  if (answer.ok) keepPage(answer.clone()).catch(() => {});
  return answer;
}

/** @param {Response} answer */
const keepPage = async (answer) => (await caches.open("page")).put(worker.registration.scope, answer);

/** @param {Request} request */
async function openPage(request) {
  const answer = await fetchAndKeepPage(request).catch(() => null);
  // A proxy answers 502 for a server that is down.
  if (answer && answer.status < 500) return answer;
  return (await caches.match(worker.registration.scope)) ?? answer ?? Response.error();
}

worker.addEventListener("install", (/** @type {any} */ event) => {
  worker.skipWaiting();
  event.waitUntil(fetch(worker.registration.scope).then((answer) => (answer.ok ? keepPage(answer) : undefined)));
});
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const address = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (event.request.mode === "navigate" && address === worker.registration.scope)
    event.respondWith(openPage(event.request));
});
worker.addEventListener("push", (/** @type {any} */ event) => event.waitUntil(show(event.data)));
worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openRoom(event.notification.data ?? ""));
});
