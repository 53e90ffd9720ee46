// Letting in someone who has knocked: their number, and which member they are.

import { button, choice, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";

/** @param {import("../net/table.js").Table} table */
export function openAdmit(table) {
  let number = "";
  const people = table.others;
  let player = people.length === 1 ? people[0].player : "";
  /** @param {import("../types.js").Action} action */
  const answer = async (action) => {
    await table.act(action, table.decider);
    closeSheets();
  };
  const body = () => {
    const options = table.others.map((member) => ({
      value: member.player,
      label: `${nameOf(member)} · ${t(table.isAway(member.player) ? "people.away" : "people.here")}`,
    }));
    return [
      h("p", t("knock.admit-about")),
      field(t("knock.number"), number, (typed) => (number = typed), { inputmode: "numeric", maxlength: 12 }),
      choice(t("knock.who"), options, player, (chosen) => (player = chosen), "listed"),
      player === table.view.host && h("p.aside", t("claim.host")),
    ];
  };
  const footer = () => [
    button("close", t("knock.turn-away"), () => answer({ type: "turn-away" })),
    button("yes", t("knock.admit"), () => answer({ type: "admit", player, number }), {
      class: "go",
      disabled: !player || !number.trim(),
    }),
  ];
  openSheet({ title: "knock.waits", size: "small", body, footer });
}
