// Sending an action, and saying why when it is refused.

import { ask, isJoined, keepCode } from "../core/api.js";
import { refresh } from "../core/link.js";
import { go, store, update } from "../core/store.js";
import { reasonText } from "../core/text.js";
import { joinSheet } from "./join.js";
import { receiptForTap } from "./receipt.js";
import { openSheet } from "./sheet.js";

// Whether it was done. It names the state on screen, so the same tap on two phones counts once.
export async function act(type, fields = {}) {
  if (!isJoined()) openSheet(joinSheet);
  if (!isJoined() || store.sending) return false;
  store.sending = true;
  document.body.classList.add("sending");
  const leaveReceipt = receiptForTap();
  const body = { state: store.view.state, type, ...fields };
  const { state, error, message } = await ask("/api/v1/actions", { method: "POST", body });
  if (error === "stale" || store.view.state < state) await refresh();
  if (store.view.state !== body.state || state > body.state) leaveReceipt(!error);
  store.sending = false;
  document.body.classList.remove("sending");
  if (error === "wrong_code") {
    keepCode(null);
    openSheet(joinSheet);
  }
  const detail = error === "bad_rules" || error === "bad_request" ? ` (${message})` : "";
  // The race's own screen shows a false start, where a toast would cover the signal.
  update({ problem: error && error !== "false_start" ? reasonText(error) + detail : null });
  return !error;
}

export async function actAndClose(type, fields) {
  const sheet = store.sheet;
  const done = await act(type, fields);
  if (done && store.sheet === sheet) update({ sheet: null });
  return done;
}

export async function actThenPlay(type, fields) {
  if (await actAndClose(type, fields)) go("");
}
