// The camera's live picture, with what the reader sees in it, and what to do when it sees no dice.

import { h } from "../../core/dom.js";
import { isWorking } from "../../core/game.js";
import { store } from "../../core/store.js";
import { has, t } from "../../core/text.js";
import { actAndClose } from "../actions.js";
import { icon } from "../icons.js";
import { confirmFirst } from "../sheet.js";
import { button, dice } from "../widgets.js";
import { areDiceInPlay, command, endTrials, faultLine, openPicture, trial } from "./trials.js";

// The sharpest picture lately is the top of the scale. It fades, so that another scene gets a scale of its own.
const FADING = 0.995;

let [sharpest, measured] = [1, null];

export function viewfinder() {
  const camera = trial.senses?.camera;
  const isOff = camera?.fault?.code === "camera_off";
  const { picture, isOpen } = trial;
  return h(
    "div.stack",
    camera?.fault && faultLine(camera.fault),
    picture?.flaws.map((flaw) => h("p.problem", { role: "status" }, icon("warning"), h("span", t(`aim.${flaw}`)))),
    !isOff && !isOpen && closed(),
    isOpen && isWorking("camera") && (picture ? [drawing(picture), reading(picture)] : blank(t("owner.waiting"))),
    isOpen &&
      h(
        "div.row",
        camera?.webcam != null && button(t("owner.other_camera"), () => command("switch_camera")),
        store.screen === "owner" && button(t("owner.close_picture"), endTrials),
      ),
  );
}

const blank = (...children) => h("div.viewfinder.blank", h("p", children[0]), children[1]);

function closed() {
  if (!areDiceInPlay()) return blank(t("owner.picture_why"), button(t("owner.open_picture"), openPicture, "primary"));
  const voidRound = () => actAndClose("void");
  const warn = () => confirmFirst(t("owner.void_sure"), t("owner.void_why"), t("fix.void"), voidRound);
  return blank(t("owner.dice_in_play"), button(t("fix.void"), warn));
}

function drawing({ image, width, height, window, dice: found }) {
  const outline = ({ square: [x, y, side], angle, is_sure }) =>
    h("rect", {
      class: is_sure ? "sure" : "unsure",
      x: x - side / 2,
      y: y - side / 2,
      width: side,
      height: side,
      transform: `rotate(${angle} ${x} ${y})`,
    });
  return h(
    "div.viewfinder",
    h("img", { src: image, width, height, alt: t("owner.picture") }),
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
      window && h("circle", { cx: window[0], cy: window[1], r: window[2] }),
      found.map(outline),
    ),
  );
}

function reading({ top, doubt, is_far }) {
  const advice = is_far ? "aim.far" : [`aim.${doubt}_${store.view.view}`, `aim.${doubt}`].find(has);
  return h(
    "div.outcome",
    { class: top && "good", role: "status" },
    h("p", top ? [icon("check"), h("b", t("owner.reads")), dice(top)] : h("b", t(`doubt.${doubt}`))),
    advice && h("p.hint", t(advice)),
  );
}

// For a lens that is turned by hand.
export function sharpness() {
  const { picture } = trial;
  if (!picture) return null;
  if (picture !== measured) [sharpest, measured] = [Math.max(1, sharpest * FADING, picture.sharpness), picture];
  return h("label.gauge", t("owner.sharpness"), h("meter", { min: 0, max: 1, value: picture.sharpness / sharpest }));
}
