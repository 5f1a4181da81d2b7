// One frame's fields, launchers and banners. Which to use is decided in Python, across all frames.
import { banners } from "./banners.js";
import { fields, rateField } from "./composer.js";
import { allElements, hiddenLabelOf, isClickable, labelOf, namesOf } from "./controls.js";
import { encloses, isReachable, layerOf, lineage } from "./dom.js";
import { rateLauncher } from "./launcher.js";
import { numberOf } from "./registry.js";
import { describe } from "./selectors.js";
import { isCaptchaFrame, isWallControl, wallIn } from "./walls.js";

/** @param {import("./composer.js").Surroundings} frame */
export function survey(frame) {
  if (!document.body) return { fields: [], launchers: [], ways_out: [], floating_area: 0 };
  const all = fields();
  const elements = allElements();
  const floating = elements.filter((element) => getComputedStyle(element).position === "fixed" && isReachable(element));
  const controls = elements.filter(
    (element) => (isClickable(element) || looksLikeAField(element)) && isReachable(element),
  );
  const ways = banners(controls, all, frame);
  /** @param {Element} element */
  const entry = (element) => ({ number: numberOf(element), selector: describe(element) });
  return {
    floating_area: floating.reduce((area, one) => area + one.clientWidth * one.clientHeight, 0),
    fields: all.map((field) => {
      const { prompt, ...rating } = rateField(field, all, frame);
      return { ...entry(field), label: prompt.slice(0, 60), ...rating };
    }),
    launchers: controls.flatMap((control) => {
      const rating =
        !ways.some(({ layer, isConsent }) => isConsent && encloses(layer, control)) &&
        rateLauncher(control, all, frame);
      return rating &&
        rating.evidence.some((name) => !["far_side", "worded", "question"].includes(name)) &&
        !isWallControl(control)
        ? { ...entry(control), ...rating }
        : [];
    }),
    ways_out: ways.filter(isNoWayThroughAWall).map(({ button, action, isConsent }) => ({
      ...entry(button),
      label: labelOf(button).slice(0, 60),
      evidence: [action, ...(isConsent ? ["consent"] : [])],
    })),
  };
}

/**
 * A launcher may be drawn as the field that it opens.
 * @param {Element} element
 */
function looksLikeAField(element) {
  return (
    element.matches("div[tabindex='0']:not([contenteditable], [role])") && getComputedStyle(element).cursor === "text"
  );
}

/**
 * A sign-in form speaks of privacy, as a banner does. An invitation to sign in may be closed, and a captcha may not.
 * @param {ReturnType<typeof banners>[number]} way
 */
function isNoWayThroughAWall({ layer, button, action, isConsent }) {
  if (isConsent && action === "decline") return true;
  const wall = wallIn(layer);
  if (wall === "captcha" || wall === "challenge") return false;
  return action === "close" || (!isWallControl(button) && (!wall || (isConsent && wall !== "password")));
}

/**
 * @param {Element} frame an iframe
 * @returns {import("./composer.js").Surroundings | null} null if no visitor sees it, or it must be left alone
 */
export function surroundingsOf(frame) {
  if (!isReachable(frame) || isCaptchaFrame(frame)) return null;
  const names = lineage(frame, (one) => one === document.body)
    .slice(0, 3)
    .flatMap((one) => [namesOf(one), hiddenLabelOf(one)]);
  return { isFloating: layerOf(frame) !== null, names: names.join(" , ") };
}
