// Making a club, from the first screen.

import { NAME_LENGTH } from "../net/person.js";
import { navigate } from "../screens/address.js";
import { field, form, oneAtATime, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadFolder } from "../ui/folders.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

/** @param {import("../net/channel.js").Channel} channel */
export async function openMakeClub(channel) {
  await loadFolder("club");
  let name = "";
  const make = oneAtATime(async () =>
    navigate((await channel.request("create", { game: "club", options: { name } })).codes.play),
  );
  const body = () =>
    form(
      make,
      h("p.question", picture("castle"), t("club.about")),
      field(t("club.name"), name, (typed) => (name = typed), { maxlength: NAME_LENGTH }),
      submitButton("yes", t("club.make"), "go"),
    );
  openSheet({ title: "club.make", size: "small", body });
}
