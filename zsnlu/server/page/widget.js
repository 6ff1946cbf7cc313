// <script src="https://qa.example.org/widget.js"></script> puts the question box where the tag stands.
// `data-token` gives the visitors' token, if the server has one.

(async (script) => {
  const host = Object.assign(document.createElement("div"), { className: "zsnlu", lang: "ja" });
  const root = host.attachShadow({ mode: "open" }); // so that the site's styles and ours leave each other alone
  const file = (name) => new URL(`page/${name}`, script.src).href;
  if (!document.body) await new Promise((ready) => addEventListener("DOMContentLoaded", ready));
  script.closest("body") ? script.after(host) : document.body.append(host);
  try {
    const [{ conversation }, { connect }] = await Promise.all([import(file("chat.js")), import(file("client.js"))]);
    const chat = conversation(connect(() => script.dataset.token));
    root.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: file("style.css") }), chat.node);
    chat.refresh();
  } catch {
    root.append("質問ボックスを読み込めませんでした。");
    console.error(`zsnlu: start the server with --allow-origin ${location.origin}`);
  }
})(document.currentScript);
