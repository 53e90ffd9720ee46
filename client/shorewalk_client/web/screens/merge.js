// A seat link or a spare key was opened by someone who plays in that room already. Are they the same person?

import { button } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { picture } from "../kit/pictures.js";
import { closeSheets, confirmFirst } from "../kit/sheets.js";
import { t } from "../kit/texts.js";
import { Link, Refusal } from "../net/link.js";
import { chosenName } from "../net/person.js";
import { noteGuest } from "../net/table.js";
import { openGuestName } from "../sheets/settings.js";
import { go } from "./address.js";
import { porch } from "./gate.js";

/** @param {unknown} why */
export const wouldMerge = (why) => why instanceof Refusal && why.reason === "would-merge";

/**
 * Use the code, and then go to the room by its play link.
 * @param {import("../net/person.js").Who} who
 * @param {string} code
 */
async function enterAs(who, code) {
  const link = new Link(who);
  try {
    const { room } = await link.request("join", { code, merge: who === "owner" });
    if (who === "guest") noteGuest(room, true);
    const { codes } = await link.request("invite", { room });
    location.replace(`#${codes.play}`);
  } finally {
    link.close();
    closeSheets();
  }
}

/** @param {string} code */
export function drawMerge(code) {
  const name = chosenName("owner");
  const merge = () => confirmFirst("merge.me", "chair", t("merge.sure", { name }), () => enterAs("owner", code));
  return porch(
    "merge",
    h(".friends", {}, picture("pair")),
    h("h1", {}, t("merge.title")),
    h("p", { role: "alert" }, t("merge.about", { name })),
    button("people", t("merge.second"), () => openGuestName(() => enterAs("guest", code)), { class: "go" }),
    button("chair", t("merge.me"), merge),
    button("close", t("cancel"), () => go()),
  );
}
