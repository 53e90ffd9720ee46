// Converts what earlier versions of the page stored. They called a device's first person "owner", stored most of that
// person's data under no id, and gave each person one "guest" for "Two on this device". Both words are now just ids.

import { device, tab } from "../ui/storage.js";

const guestOf = (/** @type {string} */ who) => (who === "owner" ? "guest" : `${who} guest`);

export function upgradeStorage() {
  if (device.get("owner token", "")) {
    device.set("people", device.get("people", ["owner", "guest"]));
    device.set("me", device.get("me", "owner"));
  }
  take(device, /^(?:(.+) )?guest in (\S+)$/, (isThere, [, who = "owner", room]) => {
    if (isThere) device.set(`pair in ${room}`, [who, guestOf(who)]);
  });
  take(device, /(^| )(owner left|room of|key kept for) /, () => {});
  take(device, /^(has played|tables visited in) .+/, (value, [name]) => device.set(`owner ${name}`, value));
  // Drawings and the last options belonged to the whole device.
  take(device, /^(beach|flotsam|draft)$/, (value, [name]) => device.set(`${device.get("me", "owner")} ${name}`, value));
  take(tab, /^(entered by|left) .+/, (value, [name]) => tab.set(`owner ${name}`, value));
  take(tab, /^(?:(.+) )?acts in (\S+)$/, (/** @type {{who: string}[]} */ acts, [, who = "owner", room]) => {
    const withIds = acts.map((act) => ({ ...act, who: act.who === "guest" ? guestOf(who) : who }));
    tab.set(`${who} unanswered in ${room}`, withIds);
  });
}

/**
 * Pass each stored value whose name matches to `use`, and then remove it.
 * @param {typeof device} storage
 * @param {RegExp} pattern
 * @param {(value: any, match: string[]) => void} use
 */
function take(storage, pattern, use) {
  for (const name of storage.names()) {
    const [match, value] = [pattern.exec(name), storage.get(name, null)];
    if (!match || value === null) continue;
    use(value, match);
    storage.remove(name);
  }
}
