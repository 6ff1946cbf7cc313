// Requests to the server that these files came from, with its token.

import { element } from "./dom.js";

const SERVER = new URL("..", import.meta.url);
const PATIENCE_MS = 20_000;
const FAILURES = {
  401: "トークンが必要です。正しいトークンを入力してください。",
  403: "この場所からは利用できません。",
  409: "その言葉は、すでに別の列や行の名前です。ほかの言葉を選んでください。",
  503: "データを読み込み中です。少し待ってからもう一度お試しください。",
};

/** Its message can be shown as it is. */
export class Failure extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export function connect(token = () => null) {
  return async (path, body) => {
    const headers = { "Content-Type": "application/json", ...(token() && { Authorization: `Bearer ${token()}` }) };
    const options = { headers, signal: AbortSignal.timeout(PATIENCE_MS), ...(body && { method: "POST", body: JSON.stringify(body) }) };
    let response, reply;
    try {
      response = await fetch(new URL(path, SERVER), options);
      reply = await (response.headers.get("Content-Type") === "application/json" ? response.json() : response.text());
    } catch (error) {
      const late = error.name === "TimeoutError";
      throw new Failure(late ? "時間内に応答がありませんでした。もう一度お試しください。" : "サーバーに接続できません。しばらくしてからお試しください。");
    }
    if (!response.ok) throw new Failure(FAILURES[response.status] ?? `処理できませんでした（${reply.error ?? response.status}）`, response.status);
    return reply;
  };
}

/** A form that appears when the server asks for a token, which is then kept for this tab. */
export function signIn(key, prompt, retry) {
  const input = Object.assign(element("input"), { id: "token", type: "password", autocomplete: "off", required: true });
  const form = element("form.card", element("label", prompt, element("div.field", input, element("button.primary", "送信"))));
  form.hidden = true;
  form.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(key, input.value.normalize("NFKC").replace(/[^!-~]/g, ""));
    form.hidden = true;
    form.reset();
    retry();
  };
  const call = connect(() => sessionStorage.getItem(key));
  const guarded = (...request) =>
    call(...request).catch((failure) => {
      if (failure.status === 401) {
        form.hidden = false;
        input.focus();
      }
      throw failure;
    });
  return { form, call: guarded };
}
