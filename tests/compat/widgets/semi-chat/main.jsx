import "@douyinfe/semi-ui/react19-adapter";
import { Chat, LocaleProvider } from "@douyinfe/semi-ui";
import en_US from "@douyinfe/semi-ui/lib/es/locale/source/en_US";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { say } from "./say.js";

const roleConfig = { user: { name: "User" }, assistant: { name: "Assistant" } };
const message = (content) => ({ role: "assistant", id: crypto.randomUUID(), createAt: Date.now(), content });

function Support() {
  const [chats, setChats] = useState([message("Hello, how can I help you?")]);

  async function send(question) {
    const reply = message("");
    const update = (change) => setChats((all) => all.map((old) => (old.id === reply.id ? { ...old, ...change } : old)));
    setChats((all) => [...all, { ...reply, status: "loading" }]);
    let content = "";
    for await (const event of say(question)) {
      content += event.break ? "\n\n" : event.delta;
      update({ content, status: "incomplete" });
    }
    update({ status: "complete" });
  }

  return (
    <LocaleProvider locale={en_US}>
      <Chat chats={chats} roleConfig={roleConfig} onChatsChange={setChats} onMessageSend={send} />
    </LocaleProvider>
  );
}

createRoot(document.getElementById("support")).render(<Support />);
