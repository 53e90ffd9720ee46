// Looking back at a game of 4 Shore: first what a person could have seen, and on request what the engine can prove.

import { drawBeach, moverOf } from "../four-shore/beach.js";
import { moveWords, nameInRecord, reasonWords, resultWords } from "../four-shore/words.js";
import { Refusal } from "../net/connection.js";
import { coordinates, sizeOf } from "../ui/board.js";
import { button, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadFolder } from "../ui/folders.js";
import { picture } from "../ui/pictures.js";
import { speakOnChange } from "../ui/speech.js";
import { formatFacts, formatList, t } from "../ui/texts.js";
import { exactVerdict } from "./exact.js";
import { drawLines, drawMark, drawMistake, openedTheWay } from "./marks.js";
import { openTryAgain } from "./tries.js";

/** @import {FourShoreRecord, FourShoreView, Merit, Mistake} from "./types.js" */

/** @type {Merit["kind"][]} The merits whose lines were a danger to the one who moved. */
const DEFENCES = ["block", "stopped-trap", "careful"];
// With no waves nearly every cell can be a better move, so only a few are named.
const MOST_NAMED = 5;

/** @type {import("../game-registry.js").Game<FourShoreView, FourShoreRecord>["replay"]} */
export async function replay(replayed, channel, go) {
  const { record, views } = replayed;
  const { moves, options, result } = record;
  // Where the server refuses a review, the game can still be stepped through.
  const asking = channel
    .request("review", { moves, options, exact: false })
    .catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
  const [review] = await Promise.all([asking, loadFolder("coach")]);
  const { mistakes = [], merits = [] } = review ?? {};
  const exact = exactVerdict(replayed, channel, go);

  const mover = (/** @type {Mistake | Merit} */ { move }) => moverOf(views[0], move - 1);
  const isLosers = (/** @type {Mistake | Merit} */ note) => mover(note) !== result.winner;
  const latestFirst = [...mistakes].reverse();
  const decisive = latestFirst.find(isLosers);
  if (decisive) go(decisive.move);
  const notes = [...merits.filter(isLosers), ...latestFirst, ...merits.filter((merit) => !isLosers(merit))];
  const noteAt = (/** @type {number} */ step) => notes.find(({ move }) => move === step);

  /** @param {Mistake | Merit} note */
  function sentence(note) {
    const name = nameInRecord(record, mover(note));
    if (!("key" in note)) return t(`merit.${note.kind}`, { name });
    if (note.kind === "own-line") return t("result.line-loses", { name });
    return t(openedTheWay(views[0], note) ? "mistake.opened" : `mistake.${note.kind}`, { name });
  }

  /** @param {number} step */
  function board(step) {
    const [view, note] = [views[step], noteAt(step)];
    const seen =
      note &&
      ("key" in note
        ? drawMistake(view, note)
        : [drawLines(view, note.lines ?? [], DEFENCES.includes(note.kind)), drawMark(note.cell, true)]);
    return drawBeach(view, step - 1, exact.marks(step) ?? seen, coordinates(...sizeOf(view.area)));
  }

  /** @param {number} step */
  function caption(step) {
    const [view, note] = [views[step], noteAt(step)];
    const ending =
      view.result && `${resultWords(view.result, (creature) => nameInRecord(record, creature))} ${reasonWords(view)}`;
    const played = moveWords(view, step - 1);
    speakOnChange("coach", note ? sentence(note) : "");
    if (!note) return [played, ending].filter(Boolean).join(" ");
    const better = "key" in note && t("coach.better", { cells: formatList(note.better.slice(0, MOST_NAMED)) });
    const words = titled(sentence(note), [played, better].filter(Boolean).join(" "));
    return h("p.verdict", { class: better && "wrong" }, picture(better ? mover(note) : "clap"), words);
  }

  /** @param {Mistake | Merit} note */
  function drawEntry(note) {
    const onclick = (/** @type {{currentTarget: Element}} */ { currentTarget }) => {
      go(note.move);
      currentTarget.closest(".sheet-body")?.scrollTo(0, 0);
    };
    const which = formatFacts(t("past.move", { move: note.move, moves: moves.length }), note.cell);
    const drawing = picture("key" in note ? mover(note) : "clap");
    return h("button.entry.note", { type: "button", key: note.move, onclick }, drawing, titled(sentence(note), which));
  }

  /** @param {number} step */
  function analysis(step) {
    const here = noteAt(step);
    return [
      here &&
        "key" in here &&
        button("again", t("coach.try"), () => openTryAgain(channel, replayed, here), { class: "go" }),
      !mistakes.length && h("p.aside", t(review ? "coach.clean" : "error.unavailable")),
      notes.filter((note) => note !== here).map(drawEntry),
      exact.draw(step),
    ];
  }

  return { board, caption, analysis };
}
