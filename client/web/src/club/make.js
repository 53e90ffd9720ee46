// Making a club, from the first screen.

import { NAME_LENGTH } from "../net/person.js";
import { navigate } from "../screens/address.js";
import { field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { loadClubFiles } from "./load.js";

/** @param {import("../net/channel.js").Channel} channel */
export async function openMakeClub(channel) {
  await loadClubFiles();
  let name = "";
  let making = false;
  async function make() {
    // Another tap while a slow server answers must not make a second club.
    if (making) return;
    making = true;
    const created = channel.request("create", { game: "club", options: { name } });
    navigate((await created.finally(() => (making = false))).codes.play);
  }
  const body = () =>
    form(
      make,
      h("p.question", picture("castle"), t("club.about")),
      field(t("club.name"), name, (typed) => (name = typed), { maxlength: NAME_LENGTH }),
      submitButton("yes", t("club.make"), "go"),
    );
  openSheet({ title: "club.make", size: "small", body });
}
