import "@nlux/themes/nova.css";
import { AiChat } from "@nlux/react";
import { createRoot } from "react-dom/client";
import picture from "./avatar.svg";
import { say } from "./say.js";

const avatar = <img src={picture} alt="" />;
const adapter = {
  async streamText(question, observer) {
    for await (const event of say(question)) observer.next(event.delta ?? "\n\n");
    // It loses a reply that is complete before it has drawn the first word.
    setTimeout(() => observer.complete(), 300);
  },
};

createRoot(document.getElementById("support")).render(
  <AiChat
    adapter={adapter}
    personaOptions={{
      assistant: { name: "HarbourBot", tagline: "Ask me about your account", avatar },
      user: { name: "Alex", avatar },
    }}
    displayOptions={{ width: 480, height: 460 }}
    // By default it never shows what comes after a pause of 2 s.
    messageOptions={{ waitTimeBeforeStreamCompletion: "never" }}
  />,
);
