import { Bubble, Sender, XProvider } from "@ant-design/x";
import { XMarkdown } from "@ant-design/x-markdown";
import { Flex } from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { say } from "./say.js";

const role = {
  ai: { placement: "start", contentRender: (content) => <XMarkdown content={content} /> },
  user: { placement: "end" },
};

function Chat() {
  const [items, setItems] = useState([]);
  const [value, setValue] = useState("");
  const [loading, setLoading] = useState(false);

  async function send(question) {
    const before = [...items, { key: crypto.randomUUID(), role: "user", content: question }];
    const reply = { key: crypto.randomUUID(), role: "ai", content: "" };
    setValue("");
    setLoading(true);
    setItems([...before, { ...reply, loading: true }]);
    for await (const event of say(question)) {
      reply.content += event.break ? "\n\n" : event.delta;
      setItems([...before, { ...reply, streaming: true }]);
    }
    setItems([...before, reply]);
    setLoading(false);
  }

  return (
    <XProvider>
      <Flex vertical gap="middle" style={{ height: "100%" }}>
        <Bubble.List role={role} items={items} style={{ flex: 1, minHeight: 0 }} />
        <Sender value={value} onChange={setValue} onSubmit={send} loading={loading} />
      </Flex>
    </XProvider>
  );
}

createRoot(document.getElementById("support")).render(<Chat />);
