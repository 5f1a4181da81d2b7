import ChatBot from "react-chatbotify";
import { createRoot } from "react-dom/client";
import { say } from "./say.js";

async function reply({ userInput, streamMessage, endStreamMessage }) {
  let text = "";
  for await (const event of say(userInput)) {
    text = event.break ? "" : text + event.delta;
    await (event.break ? endStreamMessage("BOT") : streamMessage(text));
  }
  await endStreamMessage("BOT");
}

const flow = {
  start: { message: "Hello! Ask me anything.", path: "loop" },
  loop: { message: reply, path: "loop" },
};

createRoot(document.getElementById("support")).render(<ChatBot flow={flow} />);
