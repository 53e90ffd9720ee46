// A finished game, step by step. The server sends a view for each step, so no rule is needed here.

import { gameNamed } from "../game-registry.js";
import { stage } from "../ui/board.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { copy, fileName, saveFile } from "../ui/files.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

/**
 * @param {import("../net/table.js").Table<any>} table
 * @param {number} number
 */
export async function openRecord(table, number) {
  await openReplay(await table.primary.request("replay", { room: table.room, number }), table.primary);
}

/**
 * @param {import("../types.js").Replayed} replayed
 * @param {import("../net/channel.js").Channel} channel
 */
export async function openReplay(replayed, channel) {
  const { record, text, views } = replayed;
  const game = gameNamed(record.game);
  const last = views.length - 1;
  let step = last;
  const go = (/** @type {number} */ to) => {
    step = Math.max(0, Math.min(last, to));
  };
  const replay = await game.replay(replayed, channel, go);

  /** @type {(name: "first" | "back" | "next" | "last", to: number) => import("../ui/dom.js").Child} */
  const stepper = (name, to) => {
    const disabled = to < step ? step === 0 : step === last && to >= last;
    return iconButton(name, t(`replay.${name}`), () => go(to), { "aria-disabled": disabled, "data-repeats": true });
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = ({ key }) => go(step + Number(key === "ArrowRight") - Number(key === "ArrowLeft"));

  const save = () => saveFile(fileName(record.finished, t(`game.${game.name}`), game.summary(record)[0]), text);

  const body = () =>
    h(
      ".replay",
      { onkeydown },
      h(".scene", { class: game.scene, "aria-hidden": true }, stage(replay.board(step))),
      h(
        ".stack",
        h(
          ".stepper",
          stepper("first", -1),
          stepper("back", step - 1),
          h("span", `${step} / ${last}`),
          stepper("next", step + 1),
          stepper("last", last),
        ),
        h(".caption", { "aria-live": "polite" }, step ? replay.caption(step) : game.summary(record)[0]),
        "ruling" in record && h("p.aside", game.summary(record)[1]),
        replay.analysis?.(step),
        h(
          ".row.slim",
          button("copy", t("replay.copy"), () => copy(text)),
          button("save", t("save-file"), save),
        ),
      ),
    );
  openSheet({ title: "replay.title", size: "full", body });
}
