// Who plays on this device: its owner and, where two share it, a guest. The server knows each by a random token.

import { device } from "../ui/storage.js";

/** @typedef {"owner" | "guest"} Who */

export const NAME_LENGTH = 24;
// The default names, for children who cannot write yet.
const ANIMALS = [..."🐢🐬🐳🐧🐙🦊🐼🐸🦉🐝🐰🦁"];

/** Not `crypto.randomUUID`, which is missing on a page served over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(18));
  return btoa(String.fromCharCode(...bytes))
    .replace(/\+/g, "-")
    .replace(/\//g, "_");
}

/**
 * The token is stored before its first use, so two tabs opened together are one player.
 * @param {Who} who
 */
export function tokenOf(who) {
  if (!device.get(`${who} token`, "")) device.set(`${who} token`, randomId());
  return device.get(`${who} token`, "");
}

/**
 * The default name. Two people on one device never get the same one.
 * @param {Who} who
 */
export const animalOf = (who) => ANIMALS[(tokenOf("owner").charCodeAt(0) + Number(who === "guest")) % ANIMALS.length];

/**
 * The name that was chosen, or none yet.
 * @param {Who} who
 */
export const chosenName = (who) => device.get(`${who} name`, "");

/**
 * @param {Who} who
 * @param {string} typed If it has no visible character, the name is the animal.
 */
export function chooseName(who, typed) {
  const name = typed.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim();
  device.set(`${who} name`, /[\p{L}\p{N}\p{P}\p{S}]/u.test(name) ? name : animalOf(who));
}
