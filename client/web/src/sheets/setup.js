// Choosing what to play, for a new room or for this one.

import { GAMES, gameNamed } from "../game-registry.js";
import { choice, oneAtATime } from "../ui/controls.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

/** @import {GameName, RoomSummary, View} from "../types.js" */

/**
 * @param {GameName} chosen
 * @param {(game: GameName) => unknown} choose
 */
export function gameChoice(chosen, choose) {
  const options = GAMES.map(({ name, mascot }) => ({
    value: name,
    label: t(`game.${name}`),
    drawing: picture(mascot, { class: "loose" }),
  }));
  return choice(t("setup.game"), options, chosen, choose, "no-legend tabs");
}

/**
 * @param {GameName} first
 * @param {import("../net/channel.js").Channel} channel
 * @param {(game: GameName, options: object, room?: string, by?: import("../net/channel.js").Channel) => Promise<unknown>} begin
 * @param {View} [view] The room's view, whose options are preselected.
 * @param {() => RoomSummary[]} [myRooms] Outside a room: my rooms, the latest first.
 * @param {import("../net/channel.js").Channel[]} [people] In a room: those who are in it on this device.
 */
export function openSetup(first, channel, begin, view, myRooms = () => [], people = undefined) {
  let chosen = first;
  /** @type {import("../game-registry.js").Start} */
  const start = oneAtATime((...given) => begin(chosen, ...given).then(closeSheets));
  let setup = gameNamed(chosen).setup(channel, start, view, myRooms, people);
  /** @param {GameName} game */
  const choose = (game) => {
    chosen = game;
    setup = gameNamed(game).setup(channel, start, view, myRooms, people);
  };
  openSheet({
    title: "setup.title",
    body: () => [gameChoice(chosen, choose), setup.body()],
    footer: () => setup.footer?.(),
  });
}

/** @param {import("../net/table.js").Table<any>} table */
export function openSwitch(table) {
  /** @type {Parameters<typeof openSetup>[2]} */
  const begin = (game, options, _, by = table.decider) => table.act({ type: "switch", game, options }, by);
  openSetup(gameNamed(table.view.game).name, table.primary, begin, table.view, undefined, table.channels);
}
