// Opens the websocket and reads the cookie. `loader.js` does both while main.js is still downloading.

import { device } from "../ui/storage.js";

export const openSocket = () =>
  new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"), "shorewalk.v1.json");

/** Whether the server itself answers a plain request, and not a proxy or a hotel's log-in page in its place. */
export const isServerUp = () =>
  fetch("healthz", { cache: "no-store" })
    .then(async (answer) => (await answer.text()).trim() === "ok")
    .catch(() => false);

export const isStorageEmpty = () => !device.get("people", null) && !device.get("owner token", "");

/** Fetch the cookie's value. Throws if the server is busy or down: going on as someone new would overwrite it. */
export async function askForCookie(headers = {}) {
  const options = { headers: { "Shorewalk-Origin": location.origin, ...headers } };
  const answer = await fetch("device/people", { cache: "no-store", ...options });
  if (answer.status === 429 || answer.status >= 500) throw new Error(answer.statusText);
  return answer.ok ? answer.text() : null;
}

/** The address's fragment, split into the place in a club, `wall` or `table=ID`, and all the rest. */
export function splitFragment() {
  const [found = "", place = ""] = /&(wall\b|table=\w+)/.exec(location.hash) ?? [];
  return { place, rest: location.hash.replace(found, "") };
}
