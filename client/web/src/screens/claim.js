// Handles "I am Gran". Whoever claims a place keeps it for good, so the right person on this device must claim it.

import { Refusal } from "../net/connection.js";
import { chosenName, me, ownKey, people, personNamed } from "../net/person.js";
import { listRooms } from "../net/room-list.js";
import { addPerson, playAs } from "../sheets/who.js";
import { ANIMALS } from "../ui/animals.js";
import { closeSheets } from "../ui/sheets.js";
import { tab } from "../ui/storage.js";
import { codeInAddress } from "./address.js";

/** @typedef {import("../net/table.js").Table<any>} Table */
/** @typedef {import("../types.js").Member} Member */

/**
 * Go on as that member if they are on this device. Otherwise ask for their place, as the person of that name or a new one.
 * @param {Table} table
 * @param {Member} member
 * @param {boolean} justCame Whether the link has only just made me a member. If so, that member leaves again.
 */
export async function becomeMember(table, member, justCame) {
  const itself = people().find(({ player }) => player === member.player);
  const who = (itself ?? personNamed(member.name))?.who ?? ((await isBlank(table)) ? me : await addPerson(member.name));
  if (who === me) return askForPlace(table, member);
  if (!who) return;
  const hash = `#${codeInAddress()}`;
  if (!itself) tab.set(ownKey(`claims in ${table.room}`, who), member.player);
  if (justCame) await table.leave();
  playAs(who, hash);
}

/**
 * @param {Table} table
 * @param {Member} member
 */
export async function askForPlace(table, { player, name }) {
  try {
    await table.act({ type: "claim", player });
    closeSheets();
  } catch (error) {
    if (!(error instanceof Refusal && error.reason === "would-merge")) throw error;
    // I have played here myself, so this is a namesake.
    const who = await addPerson(name);
    if (!who) return;
    tab.set(ownKey(`claims in ${table.room}`, who), player);
    playAs(who, `#${codeInAddress()}`);
  }
}

/**
 * Whether I have no typed name, progress or other room, so that nothing is lost if I become someone else.
 * @param {Table} table
 */
async function isBlank({ primary, room }) {
  if (!primary.newcomer || primary.actedAt || !ANIMALS.includes(chosenName())) return false;
  const [rooms, progress] = await Promise.all([listRooms(primary, {}), primary.request("progress", {})]);
  const hasProgress = Object.values(progress).some((value) => typeof value === "object" && Object.keys(value).length);
  return !hasProgress && rooms.every((each) => each.room === room || each.club === room);
}
