// Choosing a challenge: from the booklet, a fresh one, today's, or one's own.

import { booklet } from "../sheets/booklet.js";
import { drawingsButton } from "../sheets/drawings.js";
import { tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { drawHalfDone } from "./half-done.js";
import { dueIn, halfDoneIn, putAsideIn } from "./progress.js";
import { dayWords, today } from "./words.js";

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(channel, start, view, myRooms, people = [channel]) {
  const halfDone = () => (view ? putAsideIn(view) : halfDoneIn(myRooms(), channel.player));
  const book = booklet(people, view, {
    ticks: "solved",
    pip: "paw",
    label: "park.number",
    due: (solved) => dueIn(view ? [view] : myRooms().flatMap((room) => room.view ?? []), solved),
    start: (number) => start({ number }),
  });

  function body() {
    const { progress, level } = book.standing();
    const day = today();
    const dailyDone = progress.dailies.includes(`${day} ${level}`);
    const daily = h(
      "button.button.tile.daily",
      { type: "button", class: dailyDone && "done", onclick: () => start({ level, daily: true, day: today() }) },
      picture(dailyDone ? "yes" : "sun"),
      h("span", t("setup.daily")),
      h("small", dailyDone ? t("park.solved") : dayWords(day)),
    );
    return h(
      ".stack",
      { key: "walk-the-dog" },
      drawHalfDone(halfDone, channel.player, start),
      book.draw(),
      h(
        ".tiles",
        tile("dice", t("setup.fresh"), () => start({ level })),
        daily,
        tile("pencil", t("editor.title"), async () => (await import("./editor.js")).openEditor(channel, start)),
      ),
      drawingsButton(channel, "walk-the-dog", async () => (await import("./editor.js")).openMine(channel, start)),
    );
  }

  return { body, footer: book.footer };
}
