// List one frame's fields, launchers and banner buttons. Python chooses among those of all frames
// (finding/candidates.py).
import { banners } from "./banners.js";
import { blockerIn, isBlockerControl, isCaptchaFrame } from "./blockers.js";
import { fields, rateField } from "./composer.js";
import { hiddenLabelOf, isClickable, labelOf, namesOf } from "./controls.js";
import { allRoots, encloses, isReachable, layerOf, lineageInBody } from "./dom.js";
import { rateLauncher } from "./launcher.js";
import { numberOf } from "./registry.js";
import { describe } from "./selectors.js";

/** @param {import("./composer.js").Surroundings} frame */
export function findCandidates(frame) {
  if (!document.body) return { fields: [], launchers: [], banner_buttons: [], floating_area: 0 };
  const all = fields();
  const elements = allRoots().flatMap((root) => [...root.querySelectorAll("*")]);
  const floating = elements.filter((element) => getComputedStyle(element).position === "fixed" && isReachable(element));
  const controls = elements.filter(
    (element) => (isClickable(element) || looksLikeAField(element)) && isReachable(element),
  );
  const buttons = banners(controls, all, frame);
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
        !buttons.some(({ layer, isConsent }) => isConsent && encloses(layer, control)) &&
        rateLauncher(control, all, frame);
      return rating &&
        rating.evidence.some((name) => !["far_side", "worded", "question"].includes(name)) &&
        !isBlockerControl(control)
        ? { ...entry(control), ...rating }
        : [];
    }),
    banner_buttons: buttons.filter(isSafeToClick).map(({ button, action, isConsent }) => ({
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
 * @param {ReturnType<typeof banners>[number]} found
 */
function isSafeToClick({ layer, button, action, isConsent }) {
  if (isConsent && action === "decline") return true;
  const blocker = blockerIn(layer);
  if (blocker === "captcha" || blocker === "challenge") return false;
  return action === "close" || (!isBlockerControl(button) && (!blocker || (isConsent && blocker !== "password")));
}

/**
 * @param {Element} frame an iframe
 * @returns {import("./composer.js").Surroundings | null} null if no visitor sees it, or it must be left alone
 */
export function surroundingsOf(frame) {
  if (!isReachable(frame) || isCaptchaFrame(frame)) return null;
  const names = lineageInBody(frame)
    .slice(0, 3)
    .flatMap((one) => [namesOf(one), hiddenLabelOf(one)]);
  return { isFloating: layerOf(frame) !== null, names: names.join(" , ") };
}
