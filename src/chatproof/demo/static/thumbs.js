// The thumbs under a reply. Pressing the same one again takes the rating back.

const LABELS = { up: "Thumbs up", down: "Thumbs down" };
const ICON = `<svg viewBox="0 0 20 20" aria-hidden="true">
  <path d="M2 9h3v9H2zM8 9l3-7c2 0 2.5 1.5 2 3l-.5 3H17q1.5 0 1.2 1.6l-1.2 6.9Q16.7 18 15 18H8z"/></svg>`;

/** @param {(feedback: string | null) => Promise<void>} send */
export function createThumbs(send) {
  const group = Object.assign(document.createElement("div"), { className: "thumbs", role: "group" });
  group.ariaLabel = "Rate this reply";
  // One at a time, so that the last click is also the last to arrive.
  let sending = Promise.resolve();

  /** A thumb shows as pressed only once the server has the rating. */
  async function press(/** @type {HTMLElement} */ button, /** @type {string} */ feedback) {
    const isOn = button.ariaPressed !== "true";
    await send(isOn ? feedback : null);
    for (const one of group.children) one.ariaPressed = String(isOn && one === button);
  }

  for (const [feedback, label] of Object.entries(LABELS)) {
    const button = Object.assign(document.createElement("button"), { className: feedback, innerHTML: ICON });
    Object.assign(button, { ariaLabel: label, ariaPressed: "false" });
    button.addEventListener("click", () => (sending = sending.then(() => press(button, feedback)).catch(reportError)));
    group.append(button);
  }
  return group;
}
