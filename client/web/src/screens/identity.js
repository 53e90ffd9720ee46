// The screens on which a device becomes someone, or stops being them. They are rare, and are loaded when needed.

import { ask, Channel } from "../net/channel.js";
import { Connection, connectionOf } from "../net/connection.js";
import { errorText } from "../net/errors.js";
import { chosenName, MOST_PEOPLE, newSlot, people, remember, slotOf, switchTo } from "../net/person.js";
import { listRooms } from "../net/room-list.js";
import { switchButtons } from "../sheets/me.js";
import { button } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { addTexts, t } from "../ui/texts.js";
import { navigate } from "./address.js";
import { cardScreen, codeForm } from "./cards.js";
import { drawClosed } from "./closed.js";

/** @import {Screen} from "../main.js" */

/**
 * @param {string} name
 * @returns {Screen}
 */
export function signedOutScreen(name) {
  const drawCodeForm = codeForm();
  const home = button("home", t("home"), () => navigate(), { class: "go" });
  const words = () => h("p", { role: "alert" }, t("me.signed-out-about", { name }));
  return { draw: () => cardScreen("me.signed-out", picture("shell"), words(), drawCodeForm(), switchButtons(), home) };
}

/** @returns {Screen} */
export function shutOutScreen() {
  const words = () => h("p", { role: "alert" }, t("error.shut-out"));
  // The owner may have undone it, and an installed page has no other way to reload.
  const again = button("again", t("left.join-again"), () => location.reload());
  return { draw: () => cardScreen("me.signed-out", picture("shell"), words(), switchButtons(), again) };
}

/**
 * A link from "Add a device". The person gets a token of their own, so whoever plays here already stays who they are.
 * @param {string} code
 * @returns {Promise<Screen>}
 */
export async function deviceLinkScreen(code) {
  const drawCodeForm = codeForm();
  /** @type {unknown} */
  let refusal;
  const refused = (/** @type {unknown} */ error) => {
    refusal = error;
    return { player: "", name: "" };
  };
  const { player, name } = await ask(connectionOf("owner"), "redeem", { code, preview: true }).catch(refused);
  /** @type {Connection | undefined} */
  let connection;

  async function redeem() {
    const slot = newSlot();
    connection = new Connection(slot);
    await ask(connection, "redeem", { code }).catch(refused);
    connection.close();
    if (refusal) return;
    remember(slot, "player", player);
    remember(slot, "name", name);
    switchTo(slot);
  }

  function choices() {
    const here = people().find((entry) => entry[3] === player);
    if (here && !connection) {
      const go = button("play", t("play"), () => switchTo(here[0]), { class: "go" });
      return [h("p", { role: "alert" }, t("device.already", { name })), go];
    }
    const cancel = button("close", t("cancel"), () => navigate(), { disabled: Boolean(connection) });
    if (people().length >= MOST_PEOPLE && !connection) return [h("p", { role: "alert" }, t("device.full")), cancel];
    return [
      h("p", h("strong", t("device.ask", { name }))),
      chosenName("owner") && h("p", t("device.keeps", { name: chosenName("owner") })),
      button("yes", t("yes"), redeem, { class: "go huge", disabled: Boolean(connection) }),
      cancel,
    ];
  }

  return {
    draw: () =>
      refusal ? drawClosed(errorText(refusal), drawCodeForm) : cardScreen("device.add", picture("pair"), choices()),
    warning: () => Boolean(connection?.unreachable) && t("connection.lost"),
  };
}

/**
 * An invitation to a private server, or its owner's link. Either is for the person who plays here already.
 * @param {string} code
 * @param {boolean} isOwnersLink
 * @returns {Promise<Screen>}
 */
export async function invitationScreen(code, isOwnersLink) {
  const connection = connectionOf("owner");
  const accept = async () => {
    await ask(connection, "redeem", { code });
    connection.access = { owner: isOwnersLink || connection.access.owner };
    location.replace(isOwnersLink ? "#owner" : "#");
  };
  if (isOwnersLink) await addTexts("owner");
  if (isOwnersLink && connection.access.owner) attempt(accept);
  const question = h("p", t(isOwnersLink ? "owner.ask" : "device.ask", { name: chosenName("owner") }));
  const yes = button("yes", t("yes"), accept, { class: "go huge" });
  const cancel = button("close", t("cancel"), () => navigate());
  return { draw: () => cardScreen("welcome.title", picture("starfish"), question, yes, cancel) };
}

/**
 * A notification's address. It holds no code, so it leads into a room only for a person of this device.
 * @param {URLSearchParams} address
 */
export function followNotification(address) {
  const [slot] = people().find((entry) => entry[3] === address.get("player")) ?? [];
  if (slot && slot !== slotOf("owner")) return switchTo(slot, location.hash);
  const { hash } = location;
  attempt(async () => {
    const channel = new Channel(connectionOf("owner"));
    let code = "";
    try {
      const room = address.get("room") ?? "";
      if (slot) code = (await listRooms(channel, { room }))[0]?.code ?? "";
    } finally {
      channel.close();
      if (location.hash === hash) location.replace(`#${code}`);
    }
  });
}
