// This browser's Web Push subscription. All its people share it, and each gives it to the server for themselves.

import { notify, notifyError } from "../ui/notices.js";
import { language, t } from "../ui/texts.js";
import { ask } from "./channel.js";
import { fetchPatiently } from "./parts.js";
import { recall, remember } from "./person.js";
import { registerWorker } from "./worker.js";

/** @import {Connection} from "./connection.js" */

/**
 * The server is told when the key, the endpoint or the language has changed, and once a day in case it has lost it.
 * @param {Connection} connection
 */
export async function subscribe(connection) {
  await registerWorker();
  const { pushManager } = await navigator.serviceWorker.ready;
  const key = atob(connection.pushKey.replace(/-/g, "+").replace(/_/g, "/"));
  const applicationServerKey = Uint8Array.from(key, (byte) => byte.charCodeAt(0));
  const former = await pushManager.getSubscription();
  const formerKey = former?.options.applicationServerKey;
  if (formerKey && `${new Uint8Array(formerKey)}` !== `${applicationServerKey}`) await former.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint = "", keys: { p256dh, auth } = {} } = subscription.toJSON();
  const sent = [connection.pushKey, endpoint, language, new Date().toDateString()].join(" ");
  if (recall(connection.who, "subscribed") === sent) return;
  // Cache the texts, since a notification can arrive while the server is out of reach, as away from home.
  const texts = `texts/${language}.json`;
  await (await caches.open("notification-texts")).put(texts, await fetchPatiently(texts));
  await ask(connection, "subscribe", { endpoint, keys: { p256dh, auth }, language });
  remember(connection.who, "subscribed", sent);
}

/**
 * @param {Connection} connection
 * @param {NotificationPermission} permission What the user told the browser.
 */
export async function switchOn(connection, permission) {
  if (permission === "denied") notifyError(t("push.blocked"));
  if (permission !== "granted") return;
  try {
    await subscribe(connection);
  } catch {
    // Some browsers have the API and no push service, or one that this server does not send to.
    return notifyError(t("push.failed"));
  }
  remember(connection.who, "push", "on");
  notify(t("push.on"), "bell");
}

/** @param {Connection} connection */
export async function switchOff(connection) {
  await ask(connection, "unsubscribe", {});
  remember(connection.who, "push", "off");
  remember(connection.who, "subscribed", "");
}
