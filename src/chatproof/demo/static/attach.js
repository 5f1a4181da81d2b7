// The attach button, and the files that wait above the input until the message is sent.

const picker = /** @type {HTMLInputElement} */ (document.querySelector("#chat-files"));
const attach = /** @type {HTMLElement} */ (document.querySelector("#chat-attach"));
const waiting = /** @type {HTMLElement} */ (document.querySelector("#chat-attached"));

export const attachedFiles = () => [...(picker.files ?? [])];

export function clearAttached() {
  picker.value = "";
  picker.dispatchEvent(new Event("change", { bubbles: true }));
}

attach.addEventListener("click", () => picker.click());
waiting.querySelector("button")?.addEventListener("click", () => {
  clearAttached();
  attach.focus();
});
picker.addEventListener("change", () => {
  const names = attachedFiles().map((file) => file.name);
  waiting.hidden = !names.length;
  waiting.querySelector("span")?.replaceChildren(names.join(", "));
});
