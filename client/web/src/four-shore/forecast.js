// Who is winning with best play, for a watcher at a table that allows hints.

import { iconButton } from "../ui/controls.js";
import { attempt, redraw } from "../ui/dom.js";
import { tab } from "../ui/storage.js";
import { nameOf, t } from "../ui/texts.js";
import { other } from "./beach.js";
import { memberAt } from "./words.js";

/** @import {FourShoreView, Outcome} from "./types.js" */

/** @type {Outcome[]} A position's outcome is the first of these that any move leads to. */
const BEST_FIRST = ["win", "unknown", "draw", "loss"];
const RETRY_MS = 10_000;

/** @param {FourShoreView} view */
export const allowsHints = ({ options, club }) => options.hints && club?.hints !== false;

/** @param {import("./words.js").Table} table */
export function forecast(table) {
  /** @type {Map<string, Outcome | "failed" | undefined>} Each position's outcome, keyed by its moves. */
  const outcomes = new Map();
  let asking = false;
  const isOffered = () => allowsHints(table.view) && !table.seated.length && table.view.phase !== "waiting";
  const isOn = () => tab.get("forecast", false);

  /**
   * One request at a time: someone who skips through a game should not queue up a search for every step.
   * @param {FourShoreView} view
   */
  async function ask({ moves, options }) {
    const position = moves.join();
    asking = true;
    try {
      const values = Object.values((await table.primary.request("analyse", { moves, options })).values);
      outcomes.set(
        position,
        BEST_FIRST.find((best) => values.some(({ outcome }) => outcome === best)),
      );
    } catch {
      outcomes.set(position, "failed");
      setTimeout(() => outcomes.delete(position) && redraw(), RETRY_MS);
    }
    asking = false;
  }

  return {
    button: () =>
      isOffered() &&
      iconButton("bulb", t("forecast.title"), () => tab.set("forecast", !isOn()), {
        key: "forecast",
        "aria-pressed": isOn(),
        class: isOn() && "yellow",
      }),

    /** @param {FourShoreView} view The position on the screen. */
    words(view) {
      const { turn, moves } = view;
      if (!turn || !isOffered() || !isOn()) return false;
      if (!asking && !outcomes.has(moves.join())) attempt(() => ask(view));
      const outcome = outcomes.get(moves.join());
      if (!outcome) return t("review.thinking");
      if (outcome === "failed") return t("error.unavailable");
      if (outcome === "draw" || outcome === "unknown") return t(`forecast.${outcome}`);
      return t("forecast.win", { name: nameOf(memberAt(view, outcome === "win" ? turn : other(turn))) });
    },
  };
}
