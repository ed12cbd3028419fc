// The bar's button that makes this phone or television speak.

import { h } from "../core/dom.js";
import { store, update } from "../core/store.js";
import { t } from "../core/text.js";
import { canSpeak, isSpeaking, switchVoice } from "../core/voice.js";

const HORN = "M3 9h4l5-4v14l-5-4H3z";
const WAVES = "M16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12";
const CROSS = "M16.5 9.5l5 5M21.5 9.5l-5 5";

export function voiceSwitch() {
  const on = isSpeaking();
  const onclick = () => {
    switchVoice(!on);
    if (!on && store.view.quiet) update({ problem: t("voice.quiet") });
    else if (!on && store.view.announcer === "silent") update({ problem: t("menu.announcer_silent") });
  };
  return (
    canSpeak &&
    h(
      "button.square",
      { "aria-label": t("voice.switch"), title: t("voice.switch"), "aria-pressed": on, onclick },
      h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: HORN + (on ? WAVES : CROSS) })),
    )
  );
}
