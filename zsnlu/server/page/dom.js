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
