// Adding people to this device and taking them off, and asking the server about those whom this tab does not play as.

import { ask, Channel } from "./channel.js";
import { Cancelled, Connection, Refusal } from "./connection.js";
import { dropPerson, MOST_PEOPLE, me, newId, people, randomId, remember } from "./person.js";

/** @import {Who} from "./person.js" */

/**
 * Run `work` as `who`, on a temporary socket. Returns undefined if they turn out to be signed out or shut out.
 * @template T
 * @param {Who} who
 * @param {(channel: Channel) => Promise<T>} work
 */
export async function askAs(who, work) {
  const connection = new Connection(who);
  // My main connection is told of a sign-out too, and shows it.
  if (who === me) connection.onSignedOut = () => {};
  try {
    return await work(new Channel(connection));
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    return undefined;
  } finally {
    connection.close();
  }
}

/**
 * Ask the server for a person's devices, and whether they have a key.
 * @param {Who} who
 */
export const waysBackOf = (who) =>
  askAs(who, async (channel) => {
    const { devices } = await channel.request("list-devices", {});
    return { devices, hasKey: channel.connection.hasKey };
  });

/**
 * Sign this device out, and drop what it knows of the person.
 * @param {Connection} connection
 */
export async function takeOff(connection) {
  const { devices } = await ask(connection, "list-devices", {});
  const device = devices.find(({ current }) => current)?.device ?? "";
  // The server closes the connection, perhaps before it answers.
  await ask(connection, "sign-out", { device }).catch((error) => error instanceof Cancelled || Promise.reject(error));
  connection.close();
  dropPerson(connection.who);
}

/** Try to make room for one more person. Only those who came by a key, and still have one, are taken off. */
export async function makeRoom() {
  for (const { who, came } of people()) {
    if (people().length < MOST_PEOPLE) break;
    if (!came || who === me || !(await waysBackOf(who))?.hasKey) continue;
    await askAs(who, ({ connection }) => takeOff(connection)).catch(
      (error) => error instanceof Refusal || Promise.reject(error),
    );
  }
  return people().length < MOST_PEOPLE;
}

/**
 * Add the person of a key or a device link. They get a token of their own, so whoever plays here stays who they are.
 * @param {string} code
 */
export async function redeem(code) {
  const [who, token] = [newId(), randomId()];
  const connection = new Connection(who, { newToken: token });
  try {
    const { player, name, animal, kind } = await ask(connection, "redeem", { code });
    // A card that is scanned again opens a second tab, which may have been quicker.
    const here = people().find((each) => each.player === player);
    if (here) {
      // If this fails, it leaves only a spare line in their list of devices.
      await takeOff(connection).catch(() => {});
      return here.who;
    }
    const stored = { token, player, animal: animal ?? "", came: kind === "key" ? "by key" : "", name };
    for (const [what, value] of Object.entries(stored)) remember(who, what, value);
    return who;
  } finally {
    connection.close();
  }
}

/**
 * A player's id on this device, if they are on it and have not been signed out.
 * @param {string} player
 */
export async function stillHere(player) {
  const person = people().find((each) => each.player === player);
  return person && (await waysBackOf(person.who)) && person.who;
}
