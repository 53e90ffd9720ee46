// Beginning a game from the first screen: in a room of mine that the game chooses, or else in a new one.

import { gameNamed } from "../game-registry.js";
import { Cancelled, Refusal } from "../net/connection.js";
import { progressOf } from "../net/progress.js";
import { button, oneAtATime } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { navigate } from "./address.js";

/** @import {GameName, RoomSummary} from "../types.js" */

/** @param {string} code */
function enter(code) {
  navigate(code);
  closeSheets();
}

/**
 * @param {import("../net/channel.js").Channel} channel
 * @param {{latest: () => RoomSummary[], listed: () => Promise<void>}} rooms
 * @returns {(game: GameName, options: object, only?: string) => Promise<void>} With `only`, no other room is looked at.
 */
export function beginning(channel, rooms) {
  const progress = progressOf(channel.connection);

  return oneAtATime(async (game, options, only) => {
    const inNewRoom = async () => enter((await channel.request("create", { game, options, trial: true })).codes.play);
    const { roomFor } = gameNamed(game);
    if (!roomFor) return inNewRoom();
    await rooms.listed();
    const candidates = rooms.latest().filter(({ room }) => !only || room === only);
    const found = roomFor(candidates, options, channel.player, progress);
    if (!found) return inNewRoom();

    const { room, code, view } = found.room;
    /** @returns Whether the server allowed the switch. */
    async function switchRoom() {
      try {
        await channel.request("act", { room, action: { type: "switch", game, options } });
      } catch (error) {
        if (error instanceof Refusal && error.code === "not-allowed") return false;
        throw error;
      }
      return true;
    }
    if (found.ready || (!found.busy && (await switchRoom()))) return enter(code);
    if (!found.begun) return inNewRoom();

    // A switch only puts another park aside, but it would end a game of two sides.
    const maySwitch = found.busy && view?.game === game;
    const goThere = async () => {
      if (maySwitch) await switchRoom();
      enter(code);
    };
    const startOver = oneAtATime(inNewRoom);
    openSheet({
      title: "rooms.busy-title",
      size: "small",
      body: () => h("p.question", picture("clock"), t("rooms.busy")),
      footer: () => [
        button("again", t("tool.reset"), startOver),
        button("play", t(maySwitch ? "setup.unfinished" : "rooms.go"), goThere, { class: "go" }),
      ],
    });
    // Nothing has begun, so the sheets stay open.
    throw new Cancelled();
  });
}
