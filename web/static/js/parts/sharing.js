// The picture of the night, from one tap to the group's chat.

import { ask, isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { withShownNames } from "../core/night.js";
import { update } from "../core/store.js";
import { reasonText, t } from "../core/text.js";
import { act } from "./actions.js";
import { openSheet } from "./sheet.js";
import { button } from "./widgets.js";

let address = null;

// Plain http has no share sheet, so the picture is saved, and shown for a long press.
export async function sharePicture(night) {
  const painter = await import("../on_demand/picture.js").catch(() => null);
  if (!painter) return update({ problem: reasonText("offline") });
  const file = new File([await painter.paintNight(night)], `kinito-${night.id}.png`, { type: "image/png" });
  if (address) URL.revokeObjectURL(address);
  address = URL.createObjectURL(file);
  openSheet(pictureSheet, { file, night });
  h("a", { href: address, download: file.name }).click();
}

// The best bluff is a secret until the table asks for it.
async function confessAndRepaint({ id }) {
  if (!(await act("confess_game", { game: id }))) return;
  const told = await ask(`/api/v1/games/${id}`);
  if (told.error) update({ problem: reasonText(told.error) });
  else sharePicture(withShownNames(told));
}

function pictureSheet({ file, night }) {
  const share = () => navigator.share({ files: [file] }).catch(() => {}); // closing the share sheet rejects
  return {
    title: t("picture.title"),
    anyGame: true,
    body: [
      h("p.hint", t("picture.saved")),
      night.ended && !night.confessed && isJoined() && button(t("picture.confess"), () => confessAndRepaint(night)),
      h("img.picture", { src: address, alt: t("picture.title") }),
      navigator.canShare?.({ files: [file] }) && button(t("picture.share"), share, "primary pinned"),
    ],
  };
}
