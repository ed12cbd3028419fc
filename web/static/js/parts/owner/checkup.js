// The doctor's checks, the failed ones first, each with its fix.

import { ask } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { update } from "../../core/store.js";
import { language, t } from "../../core/text.js";
import { icon } from "../icons.js";
import { button } from "../widgets.js";
import { downloadButton, PATIENCE_MS } from "./downloads.js";
import { findingText, refusalText } from "./trials.js";

const OUTCOMES = ["failed", "skipped", "ok"];
const MARKS = { failed: "warning", skipped: "help", ok: "check" };

let [found, isChecking] = [[], false];

async function check() {
  isChecking = true;
  update({ problem: null });
  const { checks = [], error } = await ask("/owner/checks", { patience: PATIENCE_MS });
  found = checks.sort((one, other) => OUTCOMES.indexOf(one.outcome) - OUTCOMES.indexOf(other.outcome));
  isChecking = false;
  update({ problem: error ? refusalText(error) : null });
}

function row(finding) {
  const { name, title, outcome } = finding;
  return h(
    "li",
    { key: name, class: outcome },
    h("p", h("b", `${title[language()]}: ${t(`check.${outcome}`)}`), findingText(finding)),
    icon(MARKS[outcome]),
  );
}

export const checkup = () =>
  h(
    "div.stack",
    button(t(isChecking ? "owner.checking" : "owner.check"), check, "primary", { disabled: isChecking }),
    h("ul.cards.checks", { "aria-live": "polite" }, found.map(row)),
    downloadButton(t("owner.report"), "report.zip"),
    h("p.hint", t("owner.report_why")),
  );
