// The visitor's page.

import { conversation } from "./chat.js";
import { signIn } from "./client.js";

const { form, call } = signIn("zsnlu token", "利用するにはトークンが必要です。", start);
const chat = conversation(call, { explain: true });

function start() {
  chat.focus();
  chat.refresh();
}

document.querySelector("main").append(form, chat.node);
document.addEventListener("visibilitychange", () => document.hidden || chat.refresh()); // the data may have changed
start();
