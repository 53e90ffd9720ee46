// Takes away the notifications that no longer hold, as after a move on another device.

import { askAs } from "./people.js";
import { people } from "./person.js";
import { listRooms } from "./room-list.js";

/** @import {Channel} from "./channel.js" */

/**
 * @param {URLSearchParams} news What the service worker has noted of it.
 * @param {Channel} channel Its person's.
 */
async function holds(news, channel) {
  const [room] = await listRooms(channel, { room: news.get("room") ?? "" });
  const what = news.get("what");
  if (!room || room.muted) return false;
  if (what === "over") return room.phase === "over";
  const age = Date.now() - Number(news.get("at"));
  if (what === "arrived") return channel.connection.serverTime - room.active >= age;
  return (room.waiting ?? []).some((each) => each === (what === "clock" ? "turn" : (what ?? each)));
}

/**
 * This includes the notifications of the other people on this device, and of whoever has left it.
 * @param {ServiceWorkerRegistration} registration
 * @param {Channel} mine
 */
export async function closeOutdated(registration, mine) {
  for (const { tag, data } of await registration.getNotifications()) {
    if (!tag) continue;
    const news = new URLSearchParams(data.slice(1));
    const who = people().find(({ player }) => player === news.get("player"))?.who;
    if (who && (await (who === mine.who ? holds(news, mine) : askAs(who, (theirs) => holds(news, theirs))))) continue;
    // A newer one may have taken its place meanwhile.
    for (const each of await registration.getNotifications({ tag })) if (each.data === data) each.close();
  }
}
