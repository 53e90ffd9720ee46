// The screens for choosing, adding and signing out a device's people. They are rare, so they are loaded when needed.

import { ask, Channel } from "../net/channel.js";
import { connectionOf, Refusal } from "../net/connection.js";
import { errorText, outageWords } from "../net/errors.js";
import { askAs, makeRoom, redeem, stillHere } from "../net/people.js";
import { chosenName, me, otherPeople, people, switchTo } from "../net/person.js";
import { listRooms } from "../net/room-list.js";
import { languageList } from "../sheets/settings.js";
import { drawPeople, playAs } from "../sheets/who.js";
import { button } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { notifyError } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { addTexts, t } from "../ui/texts.js";
import { justWatch, navigate, skipWhoFor } from "./address.js";
import { cardScreen, codeForm } from "./cards.js";
import { refusedScreen } from "./closed.js";

/** @import {Screen} from "../main.js" */
/** @import {Who} from "../net/person.js" */

/** @param {unknown} error */
const refusalOnly = (error) => (error instanceof Refusal ? error : Promise.reject(error));

const drawOthers = () => otherPeople().length > 0 && drawPeople(otherPeople(), (who) => playAs(who, ""), null);

/**
 * @param {string} name
 * @param {string} code The code in the address. It can be a new key, as replacing a pupil's card signs them out.
 * @returns {Promise<Screen | undefined>}
 */
export async function afterSignOut(name, code) {
  const opened = code && (await ask(connectionOf(), "open", { code }).catch(refusalOnly));
  if (opened && "kind" in opened && ["key", "device"].includes(opened.kind)) return void playAs(me);
  const drawCodeForm = codeForm();
  const home = button("home", t("home"), () => navigate(), { class: "go" });
  const words = () => h("p", { role: "alert" }, t("me.signed-out-about", { name }));
  return { draw: () => cardScreen("me.signed-out", picture("shell"), words(), drawCodeForm(), drawOthers(), home) };
}

/** @returns {Screen} */
export function shutOutScreen() {
  const words = () => h("p", { role: "alert" }, t("error.shut-out"));
  // The owner may have undone it, and an installed page has no other way to reload.
  const again = button("again", t("left.join-again"), () => location.reload());
  return { draw: () => cardScreen("me.signed-out", picture("shell"), words(), drawOthers(), again) };
}

/** @returns {Screen} */
export function whoScreen(mayWatch = false) {
  const drawCodeForm = codeForm();
  const drawWatch = () => mayWatch && button("eye", t("welcome.watch"), justWatch);
  const body = () => [drawPeople(people(), playAs), drawWatch(), drawCodeForm(), languageList()];
  return { draw: () => cardScreen("who.title", picture("pair"), body()) };
}

/**
 * A link opens as the one person on this device who is in its room, and a recovery link as its host. Otherwise it asks.
 * @param {string} code
 * @param {string} kind What `open` has said, or "replaced".
 */
export async function whoseLinkScreen(code, kind) {
  /** @param {Channel} channel */
  async function isTheirs(channel) {
    const opened = await channel.request("open", { code }).catch(refusalOnly);
    if (opened instanceof Refusal || !opened.room) return false;
    // Unlike `open`, this waits for the welcome, which shows whether the token is still that person.
    const [room] = await listRooms(channel, { room: opened.room });
    return kind === "recovery" ? room?.host === channel.player : opened.member;
  }
  const { hash } = location;
  const asked = ["play", "recovery", "replaced"].includes(kind) ? people() : [];
  const answers = await Promise.all(asked.map(({ who }) => askAs(who, isTheirs)));
  const inRoom = asked.filter((_, nth) => answers[nth]);
  if (inRoom.length !== 1) return whoScreen(kind === "play");
  return void (location.hash === hash && playAs(inRoom[0].who));
}

/**
 * Go on as someone whom a key or a link has brought. Someone whose only room is a club goes to its lobby.
 * @param {Who} who
 */
async function arriveAs(who) {
  const rooms = (await askAs(who, (channel) => listRooms(channel, {})))?.filter(({ club }) => !club) ?? [];
  const hash = rooms.length === 1 && rooms[0].game === "club" ? `#${rooms[0].code}` : "";
  skipWhoFor(hash);
  // This also takes the code out of the tab's history, where the next pupil would find it.
  switchTo(who, hash);
}

/**
 * Sign in by a key, with no question, so that a child only has to scan it. This works even if the device is full.
 * @param {string} code
 */
export async function keyScreen(code) {
  try {
    const { player } = await ask(connectionOf(), "redeem", { code, preview: true });
    const here = await stillHere(player);
    if (!here) await makeRoom();
    await arriveAs(here || (await redeem(code)));
    return undefined;
  } catch (error) {
    return refusedScreen(await refusalOnly(error));
  }
}

/**
 * A link from "Add a device", or from the server's owner. It works once, so a chat app's preview must not use it up.
 * @param {string} code
 * @returns {Promise<Screen>}
 */
export async function deviceLinkScreen(code) {
  const preview = await ask(connectionOf(), "redeem", { code, preview: true }).catch(refusalOnly);
  if (preview instanceof Refusal) return refusedScreen(preview);
  const { player, name } = preview;
  const here = await stillHere(player);
  let disabled = false;

  async function accept() {
    disabled = true;
    try {
      if (await makeRoom()) return await arriveAs(await redeem(code));
      notifyError(t("device.full"));
    } catch (error) {
      notifyError(errorText(error));
    }
    disabled = false;
  }

  function choices() {
    if (here) {
      const go = button("play", t("play"), () => playAs(here, ""), { class: "go" });
      return [h("p", { role: "alert" }, t("device.already", { name })), go];
    }
    return [
      h("p", h("strong", t("device.ask", { name }))),
      chosenName() && h("p", t("device.keeps", { name: chosenName() })),
      button("yes", t("yes"), accept, { class: "go huge", disabled }),
      button("close", t("cancel"), () => navigate(), { disabled }),
    ];
  }

  return {
    draw: () => cardScreen("device.add", picture("pair"), choices()),
    warning: () => connectionOf().unreachable && outageWords(),
  };
}

/**
 * An invitation to a private server, or its owner's link. Both apply to the current person, and add nobody.
 * @param {string} code
 * @param {boolean} isOwnersLink
 * @returns {Promise<Screen>}
 */
export async function invitationScreen(code, isOwnersLink) {
  const connection = connectionOf();
  const accept = async () => {
    await ask(connection, "redeem", { code });
    connection.access = { owner: isOwnersLink || connection.access.owner };
    location.replace(isOwnersLink ? "#owner" : "#");
  };
  if (isOwnersLink) await addTexts("owner");
  if (isOwnersLink && connection.access.owner) attempt(accept);
  const question = h("p", t(isOwnersLink ? "owner.ask" : "device.ask", { name: chosenName() }));
  const yes = button("yes", t("yes"), accept, { class: "go huge" });
  const cancel = button("close", t("cancel"), () => navigate());
  return { draw: () => cardScreen("welcome.title", picture("starfish"), question, yes, cancel) };
}

/**
 * Follow a notification's address. It holds no code, so it leads into a room only for a person of this device.
 * @param {URLSearchParams} address
 */
export function followNotification(address) {
  const who = people().find(({ player }) => player === address.get("player"))?.who;
  if (who && who !== me) return switchTo(who, location.hash);
  const { hash } = location;
  attempt(async () => {
    const channel = new Channel(connectionOf());
    let code = "";
    try {
      const room = address.get("room") ?? "";
      if (who) code = (await listRooms(channel, { room }))[0]?.code ?? "";
    } finally {
      channel.close();
      if (location.hash === hash) playAs(me, `#${code}`);
    }
  });
}
