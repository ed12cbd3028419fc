// The camera's picture of a verdict's dice.

import { h } from "../core/dom.js";
import { store, update } from "../core/store.js";
import { t } from "../core/text.js";

const brokenPhotos = new Set();

export const showsUndersides = () => store.view.view === "below";

export function photo(src) {
  const onerror = () => {
    brokenPhotos.add(src);
    update();
  };
  return (
    src &&
    !brokenPhotos.has(src) &&
    h(
      "figure.photo",
      h("img", { src, alt: t("verdict.photo"), onerror }),
      h("figcaption", t(`verdict.from_${store.view.view}`)),
    )
  );
}
