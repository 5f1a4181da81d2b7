import { ChatContainer } from "@carbon/ai-chat";
import { createRoot } from "react-dom/client";
import { say } from "./say.js";

async function customSendMessage(request, _options, instance) {
  if (!request.input.text) {
    // An empty request asks for the welcome message.
    await instance.messaging.addMessage({ output: { generic: [{ response_type: "text", text: "Hi! How can I help?" }] } });
    return;
  }
  const id = crypto.randomUUID();
  const item = (text) => ({ response_type: "text", text, streaming_metadata: { id: "1" } });
  const add = (chunk) => instance.messaging.addMessageChunk({ ...chunk, streaming_metadata: { response_id: id } });
  let text = "";
  for await (const event of say(request.input.text)) {
    const delta = event.break ? "\n\n" : event.delta;
    text += delta;
    add({ partial_item: item(delta) });
  }
  if (text) add({ complete_item: item(text) });
  await instance.messaging.addMessageChunk({ final_response: { id, output: { generic: text ? [item(text)] : [] } } });
}

createRoot(document.getElementById("support")).render(<ChatContainer messaging={{ customSendMessage }} />);
