import "@chatscope/chat-ui-kit-styles/dist/default/styles.min.css";
import {
  Avatar,
  ChatContainer,
  ConversationHeader,
  MainContainer,
  Message,
  MessageInput,
  MessageList,
  TypingIndicator,
} from "@chatscope/chat-ui-kit-react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import avatar from "./avatar.svg";
import { say } from "./say.js";

function message(sender, text) {
  const sentTime = new Date().toLocaleTimeString([], { timeStyle: "short" });
  const direction = sender === "You" ? "outgoing" : "incoming";
  return { id: crypto.randomUUID(), sender, sentTime, direction, message: text, position: "single" };
}

function Chat() {
  const [messages, setMessages] = useState([message("Emily", "Hello my friend")]);
  const [isTyping, setTyping] = useState(false);
  const put = (next) =>
    setMessages((all) =>
      all.some(({ id }) => id === next.id) ? all.map((old) => (old.id === next.id ? next : old)) : [...all, next],
    );

  async function send(_html, text) {
    put(message("You", text));
    setTyping(true);
    let reply;
    for await (const event of say(text)) {
      if (event.break) reply = undefined;
      else put((reply = reply ? { ...reply, message: reply.message + event.delta } : message("Emily", event.delta)));
    }
    setTyping(false);
  }

  return (
    <MainContainer>
      <ChatContainer>
        <ConversationHeader>
          <Avatar src={avatar} name="Emily" />
          <ConversationHeader.Content userName="Emily" info="Active now" />
        </ConversationHeader>
        <MessageList typingIndicator={isTyping && <TypingIndicator content="Emily is typing" />}>
          {messages.map((model) => (
            <Message key={model.id} model={model}>
              <Message.Header sender={model.sender} sentTime={model.sentTime} />
              {model.direction === "incoming" && <Avatar src={avatar} name={model.sender} />}
            </Message>
          ))}
        </MessageList>
        <MessageInput placeholder="Type message here" onSend={send} />
      </ChatContainer>
    </MainContainer>
  );
}

createRoot(document.getElementById("support")).render(<Chat />);
