// The page around the widget: a cookie notice and a make-believe sign-in.

const notice = /** @type {HTMLElement} */ (document.querySelector("#cookie-notice"));
const account = /** @type {HTMLElement} */ (document.querySelector("#account"));
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#sign-in-dialog"));

function showAccount() {
  if (localStorage.user) account.textContent = `Signed in as ${localStorage.user}`;
}

notice.hidden = Boolean(localStorage.hasAnsweredNotice);
for (const button of notice.querySelectorAll("button")) {
  button.addEventListener("click", () => (notice.hidden = localStorage.hasAnsweredNotice = true));
}

account.querySelector("button")?.addEventListener("click", () => dialog.showModal());
dialog.addEventListener("submit", () => {
  localStorage.user = dialog.querySelector("input")?.value;
  showAccount();
});
showAccount();
