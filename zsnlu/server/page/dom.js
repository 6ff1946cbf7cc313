// Building elements. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** `selector` is a tag with optional classes, as in "p.muted". Children may be nested in arrays, or be false. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function button(selector, label, onclick) {
  return Object.assign(element(selector, label), { type: "button", onclick });
}

export function card(title, ...children) {
  return element("section.card", element("h2", title), children);
}

/** Numbers are set right. */
export function table(headers, rows) {
  const cell = (tag, value, sample) => element(typeof sample === "number" ? `${tag}.number` : tag, value);
  const shown = (value) => (typeof value === "number" ? value.toLocaleString("ja") : value);
  const head = element("tr", headers.map((text, column) => cell("th", text, rows[0]?.[column])));
  const body = rows.map((row) => element("tr", row.map((value) => cell("td", shown(value), value))));
  return element("div.scroll", element("table", element("thead", head), element("tbody", body)));
}

/** A long value opens on request. */
export function folded(text, longest = 200) {
  const characters = [...text];
  if (characters.length <= longest) return text;
  const node = element("span", characters.slice(0, longest).join(""), "… ");
  node.append(button("button.link", "すべて表示", () => node.replaceChildren(text)));
  return node;
}

export function notice() {
  const node = Object.assign(element("p.notice"), { role: "alert", hidden: true });
  return Object.assign(node, { show: (text) => Object.assign(node, { textContent: text ?? "", hidden: !text }) });
}

/** The first few of many, and the rest on request. */
export function shortened(items, count, render) {
  const node = element("div", render(items.slice(0, count)));
  const showAll = () => node.replaceChildren(render(items));
  if (items.length > count) node.append(button("button.link", `すべて表示（${items.length}件）`, showAll));
  return node;
}

/** The Enter that confirms a conversion submits nothing. Safari ends the composition first, and marks its key with 229. */
export function textInput(properties) {
  const input = Object.assign(element("input"), { autocomplete: "off", ...properties });
  input.onkeydown = (event) => {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
  };
  return input;
}
