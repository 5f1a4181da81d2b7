import Vue from "vue";
import Chat from "vue-beautiful-chat";
import { say } from "./say.js";

Vue.use(Chat);
const message = (author, text) => ({ type: "text", author, data: { text } });
// The colours of its README.
const colors = {
  header: { bg: "#4e8cff", text: "#ffffff" },
  launcher: { bg: "#4e8cff" },
  messageList: { bg: "#ffffff" },
  sentMessage: { bg: "#4e8cff", text: "#ffffff" },
  receivedMessage: { bg: "#eaeaea", text: "#222222" },
  userInput: { bg: "#f4f7f9", text: "#565867" },
};

new Vue({
  el: "#support",
  data: { isOpen: false, typing: "", messageList: [message("support", "Hi! How can I help?")] },
  methods: {
    async send(question) {
      this.messageList.push(question);
      this.typing = "support";
      let reply;
      for await (const event of say(question.data.text)) {
        if (event.break) reply = undefined;
        else if (reply) reply.data.text += event.delta;
        else this.messageList.push((reply = message("support", event.delta)));
      }
      this.typing = "";
    },
  },
  render(h) {
    return h("beautiful-chat", {
      props: {
        participants: [{ id: "support", name: "Support" }],
        messageList: this.messageList,
        onMessageWasSent: this.send,
        isOpen: this.isOpen,
        open: () => (this.isOpen = true),
        close: () => (this.isOpen = false),
        showTypingIndicator: this.typing,
        colors,
        showEmoji: true,
        showFile: true,
        alwaysScrollToBottom: true,
      },
    });
  },
});
