// A seat link or a spare key was opened by someone who plays in that room already. Are they the same person?

import { Channel } from "../net/channel.js";
import { connectionOf, Refusal } from "../net/connection.js";
import { chosenName } from "../net/person.js";
import { rememberGuest } from "../net/table.js";
import { openGuestName } from "../sheets/settings.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { replaceAddress } from "../ui/history.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, confirmFirst } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { navigate } from "./address.js";
import { cardScreen } from "./cards.js";

/** @param {unknown} why */
export const wouldMerge = (why) => why instanceof Refusal && why.reason === "would-merge";

/**
 * Use the code, and then go to the room by its play link.
 * @param {import("../net/person.js").Who} who
 * @param {string} code
 */
async function enterAs(who, code) {
  const channel = new Channel(connectionOf(who));
  try {
    const { room } = await channel.request("join", { code, merge: who === "owner" });
    if (who === "guest") rememberGuest(room, true);
    const { codes } = await channel.request("invite", { room });
    replaceAddress(codes.play);
    navigate(codes.play);
  } finally {
    channel.close();
    closeSheets();
  }
}

/** @param {string} code */
export function drawMerge(code) {
  const name = chosenName("owner");
  const merge = () => confirmFirst("merge.me", "chair", t("merge.sure", { name }), () => enterAs("owner", code));
  return cardScreen(
    "merge.title",
    picture("pair"),
    h("p", { role: "alert" }, t("merge.about", { name })),
    button("people", t("merge.second"), () => openGuestName(() => enterAs("guest", code)), { class: "go" }),
    button("chair", t("merge.me"), merge),
    button("close", t("cancel"), () => navigate()),
  );
}
