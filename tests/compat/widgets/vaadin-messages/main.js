import "@vaadin/message-input";
import "@vaadin/message-list";
import { say } from "./say.js";

const list = document.querySelector("vaadin-message-list");
const input = document.querySelector("vaadin-message-input");

function add(userName, userColorIndex, text) {
  const item = { text, userName, userColorIndex, time: new Date().toLocaleTimeString([], { timeStyle: "short" }) };
  list.items = [...list.items, item];
  return item;
}

input.addEventListener("submit", async ({ detail: { value } }) => {
  add("You", 1, value);
  input.disabled = true;
  let reply;
  for await (const event of say(value)) {
    if (event.break) reply = undefined;
    else (reply ??= add("Assistant", 2, "")).text += event.delta;
    list.items = [...list.items];
  }
  input.disabled = false;
});
