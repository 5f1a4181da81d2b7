import { register } from "vue-advanced-chat";
import avatar from "./avatar.svg";
import { say } from "./say.js";

register();
const chat = document.querySelector("vue-advanced-chat");
const users = [
  { _id: "visitor", username: "You", status: { state: "online" } },
  { _id: "bot", username: "Jetty", avatar, status: { state: "online" } },
];
const messages = [];

function render(typingUsers) {
  const lastMessage = messages.at(-1);
  chat.rooms = JSON.stringify([{ roomId: "1", roomName: "Jetty support", avatar, users, typingUsers, lastMessage }]);
  chat.messages = JSON.stringify(messages);
}

function add(senderId, content) {
  const { username, avatar } = users.find(({ _id }) => _id === senderId);
  const date = new Date().toLocaleDateString("en-GB", { day: "numeric", month: "long" });
  const timestamp = new Date().toLocaleTimeString("en-GB", { timeStyle: "short" });
  messages.push({ _id: crypto.randomUUID(), senderId, username, avatar, content, date, timestamp, saved: true });
  return messages.at(-1);
}

chat.addEventListener("fetch-messages", () => {
  chat.messagesLoaded = false;
  // Its docs ask for a later tick, as with a real server.
  setTimeout(() => {
    if (!messages.length) add("bot", "Hi! What can I do for you?");
    render([]);
    chat.messagesLoaded = true;
  });
});

chat.addEventListener("send-message", async ({ detail: [{ content }] }) => {
  add("visitor", content);
  render(["bot"]);
  let reply;
  for await (const event of say(content)) {
    if (event.break) reply = undefined;
    else (reply ??= add("bot", "")).content += event.delta;
    render(["bot"]);
  }
  render([]);
});

chat.roomsLoaded = true;
render([]);
