// Looking for a better move in the position of a mistake: one from a review, or all of my own in turn.

import { moverOf } from "../four-shore/beach.js";
import { landing, touchableBeach } from "../four-shore/touch.js";
import { readerTabs } from "../sheets/booklet.js";
import { confetti, stage } from "../ui/board.js";
import { button, iconButton, oneAtATime, titled } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { loadFolder } from "../ui/folders.js";
import { announce } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, openSheet } from "../ui/sheets.js";
import { sound } from "../ui/sounds.js";
import { speakOnChange } from "../ui/speech.js";
import { formatList, t } from "../ui/texts.js";
import { afterAMoment, drawBulbs, drawLines, drawLook, drawMark, isAnswered } from "./marks.js";

/** @import {Channel} from "../net/channel.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {FourShoreRecord, FourShoreView, Mistake, OwnMistake, Replayed, Tried} from "./types.js" */
/** @typedef {Replayed<FourShoreView, FourShoreRecord>} Game */

/**
 * @param {Channel} channel
 * @param {Game} game
 * @param {Mistake} mistake
 */
function anotherTry(channel, { record, views }, mistake) {
  const before = views[mistake.move - 1];
  const creature = moverOf(before, mistake.move - 1);
  /** @type {{cell: string, answer?: Tried} | null} */
  let tried = null;
  let hinted = false;
  const isSolved = () => Boolean(tried?.answer?.right);

  function takeBack() {
    tried = null;
    sound("lift");
    redraw();
  }
  const takeBackSoon = afterAMoment(takeBack);

  /** @param {string} tapped */
  async function tap(tapped) {
    if (tried) return tried.answer && !isSolved() && takeBack();
    const cell = landing(before, tapped);
    if (!cell) return;
    tried = { cell };
    sound("plop");
    try {
      const moves = record.moves.slice(0, mistake.move);
      tried = { cell, answer: await channel.request("try-again", { moves, cell, options: record.options }) };
    } catch (error) {
      tried = null;
      throw error;
    }
    sound(isSolved() ? "cheer" : "oops");
  }
  const beach = touchableBeach(before.moves.length, tap);

  function board() {
    if (!tried) return beach(before, true, drawMark(mistake.cell, false), hinted && drawBulbs(mistake.better));
    const { cell, answer } = tried;
    const wrong = answer?.mistake;
    const view = { ...before, moves: [...before.moves, cell, ...(wrong && isAnswered(wrong) ? [wrong.key] : [])] };
    if (!answer) return beach({ ...view, unsent: [cell] }, false);
    if (answer.right)
      return beach(view, false, cell === mistake.key && drawLines(view, mistake.lines, false), drawMark(cell, true));
    // Drawing the lines of a missed chance would give away the answer, so only their pieces are shown.
    const why =
      wrong &&
      (isAnswered(wrong) || wrong.kind === "own-line"
        ? drawLines(view, wrong.lines, true)
        : drawLook([...new Set(wrong.lines.flat())].filter((each) => before.moves.includes(each))));
    return beach(view, false, why, drawMark(cell, false, takeBackSoon));
  }

  function hint() {
    hinted = !hinted;
    if (hinted) announce(t("beach.hint", { cell: formatList(mistake.better) }));
  }

  /** @type {(small: string, ...buttons: Child[]) => Child} */
  function draw(small, ...buttons) {
    const goal =
      mistake.kind === "missed-win" ? "coach.win" : mistake.kind === "missed-trap" ? "coach.trap" : "coach.safe";
    const isWrong = tried?.answer && !isSolved();
    const words = t(isSolved() ? "park.solved" : isWrong ? "coach.wrong" : goal);
    speakOnChange("coach", words);
    const drawing = picture(isSolved() ? "clap" : isWrong ? "oops" : creature, { class: "hop" });
    const bulb = !isSolved() && iconButton("bulb", t("tool.hint"), hint, { "aria-pressed": hinted });
    return h(
      ".replay.another-try",
      { key: before.moves.join() },
      h(".scene.sand", stage(board()), isSolved() && confetti()),
      h(
        ".stack",
        h("p.verdict", { class: isWrong && "wrong", role: "status" }, drawing, titled(words, small)),
        h(".row", bulb, buttons),
      ),
    );
  }

  return { draw, isSolved };
}

/** @type {(channel: Channel, game: Game, mistake: Mistake) => void} */
export function openTryAgain(channel, game, mistake) {
  const { draw, isSolved } = anotherTry(channel, game, mistake);
  const body = () => draw("", isSolved() && button("lens", t("review.title"), closeSheet, { class: "go" }));
  openSheet({ title: "coach.try", size: "full", body });
}

/**
 * @param {Channel[]} people Those on this device who are in the room.
 * @param {import("./types.js").View} [view]
 */
export async function openMyMistakes(people, view) {
  /**
   * Put the first mistake of `rest` on the board. The server's list is limited, so fetch more when none is left.
   * @param {Channel} reader
   * @param {OwnMistake[]} rest
   */
  async function serve(reader, rest = []) {
    const left = rest.length ? rest : (await reader.request("list-mistakes", {})).mistakes;
    if (!left.length) return { reader, left };
    const [{ room, number, mistake }] = left;
    const game = /** @type {Game} */ (await reader.request("replay", { room, number }));
    return { reader, left, current: anotherTry(reader, game, mistake) };
  }
  let [served] = await Promise.all([serve(people[0]), loadFolder("coach")]);
  /** @type {(reader: Channel, rest?: OwnMistake[]) => Promise<void>} */
  const show = oneAtATime(async (reader, rest) => (served = await serve(reader, rest)));

  function drawServed() {
    const { reader, left, current } = served;
    if (!current) {
      const none = h("p.question", picture("smile", { class: "hop" }), t("coach.none"));
      return [none, button("yes", t("back"), closeSheet, { class: "go" })];
    }
    const solved = current.isSolved();
    // A skipped mistake goes to the end of the list.
    const next = () => show(reader, solved ? left.slice(1) : [...left.slice(1), left[0]]);
    const onward = (solved || left.length > 1) && button("play", t("coach.next"), next, { class: solved && "go" });
    return current.draw(t("coach.left", { count: left.length - Number(solved) }), onward);
  }
  const body = () => [readerTabs(people, view, served.reader, (reader) => show(reader)), drawServed()];
  openSheet({ title: "coach.mine", size: served.current || people.length > 1 ? "full" : "small", body });
}
