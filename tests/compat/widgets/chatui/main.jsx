import "@chatui/core/dist/index.css";
import Chat, { Bubble, useMessages } from "@chatui/core";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import avatar from "./avatar.svg";
import { say } from "./say.js";

const QUICK_REPLIES = [{ name: "Talk to a person", isNew: true, isHighlight: true }, { name: "Track my delivery" }];
const fromBot = (text) => ({ type: "text", content: { text }, user: { avatar, name: "Iris" } });
const GREETING = [{ type: "system", content: { text: "Iris is at your service" } }, fromBot("Hi, how can I help?")];

function App() {
  const { messages, appendMsg, updateMsg } = useMessages(GREETING);
  const [isTyping, setTyping] = useState(false);

  async function send(type, question) {
    if (type !== "text" || !question.trim()) return;
    appendMsg({ type: "text", content: { text: question }, position: "right" });
    setTyping(true);
    let id;
    let text = "";
    for await (const event of say(question)) {
      setTyping(Boolean(event.break)); // the dots stand in for a bubble that has yet to appear
      text = event.break ? "" : text + event.delta;
      if (event.break) id = undefined;
      else if (id) updateMsg(id, fromBot(text));
      else id = appendMsg(fromBot(text));
    }
    setTyping(false);
  }

  return (
    <Chat
      navbar={{ title: "Assistant" }}
      messages={messages}
      isTyping={isTyping}
      renderMessageContent={({ content }) => <Bubble content={content.text} />}
      quickReplies={QUICK_REPLIES}
      onQuickReplyClick={({ name }) => send("text", name)}
      onSend={send}
    />
  );
}

createRoot(document.getElementById("support")).render(<App />);
