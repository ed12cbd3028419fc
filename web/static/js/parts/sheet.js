// The one panel that slides over the page. A sheet is a function from its draft to { title, body, about }, or to
// nothing once it has lost its point. It closes when its `about` changes, and when another game begins unless it
// says `anyGame`, so that it never acts on something that it was not opened for. It also closes on an event for which
// its `isDoneBy` holds, so that what two phones set out to do is done once.

import { h, redraw } from "../core/dom.js";
import { game, isLive, seated } from "../core/game.js";
import { addSheetToHistory, store, update } from "../core/store.js";
import { list, reasonText, t } from "../core/text.js";
import { narrate } from "./narration.js";
import { button, iconButton, problemLine } from "./widgets.js";

const dialog = h("dialog.sheet", {
  "aria-labelledby": "sheet-title",
  onclose: () => dialog.open || !store.sheet || closeSheet(),
  onclick: (event) => event.target === dialog && closeSheet(),
});
document.body.append(dialog);

let opened = 0;
let drawn = null;

export function openSheet(draw, draft = {}) {
  addSheetToHistory();
  update({ sheet: { draw, draft, key: ++opened, since: store.view?.state }, problem: null });
}

export const closeSheet = () => update({ sheet: null, problem: null });

// `about` gives whatever the consequence depends on.
export function confirmFirst(title, consequence, label, proceed, about = () => null) {
  const answers = () => h("div.row", button(t("app.cancel"), closeSheet), button(label, proceed, "danger"));
  openSheet(() => ({ title, body: [h("p", consequence), answers()], about: about() }));
}

export function replacingLiveGame(label, proceed) {
  if (!isLive()) return proceed();
  const live = { names: list(seated().map(({ name }) => name)), round: game().round };
  confirmFirst(t("games.replace_sure"), t("games.replace_why", live), label, proceed);
}

function currentContent() {
  const { sheet } = store;
  const content = sheet?.draw(sheet.draft);
  if (!content) return null;
  const done =
    content.isDoneBy && store.view.recent.find((event) => event.state > sheet.since && content.isDoneBy(event));
  if (done) {
    if (!store.sending) update({ problem: t("app.done_already", { what: narrate(done) }) });
    return null;
  }
  const about = JSON.stringify([content.anyGame || game()?.id, content.about]);
  if ((sheet.about ??= about) === about) return content;
  if (!store.sending) update({ problem: reasonText("stale") });
  return null;
}

export function drawSheet() {
  const content = currentContent();
  if (!content) {
    store.sheet = null;
    dialog.close();
    return redraw(dialog);
  }
  redraw(
    dialog,
    h(
      "div.sheet-frame",
      { key: store.sheet.key },
      h(
        "div.sheet-head",
        h("h2", { id: "sheet-title" }, content.title),
        iconButton("close", t("app.close"), closeSheet),
      ),
      problemLine(),
      h("div.sheet-body.stack", { tabindex: 0 }, content.body),
    ),
  );
  if (!dialog.open) dialog.showModal();
  else if (drawn !== store.sheet) dialog.querySelector("[autofocus], button").focus();
  drawn = store.sheet;
}
