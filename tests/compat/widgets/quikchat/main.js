import quikchat from "quikchat";
import "./node_modules/quikchat/dist/quikchat.css";
import { say } from "./say.js";

new quikchat("#support", async (chat, question) => {
  chat.messageAddNew(question, "You", "right");
  let id;
  for await (const event of say(question)) {
    if (event.break) id = undefined;
    else if (id === undefined) id = chat.messageAddNew(event.delta, "Bot", "left");
    else chat.messageAppendContent(id, event.delta);
  }
});
