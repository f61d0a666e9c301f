// The text, its rewriting and the list of entities. Users' words go in as text nodes only.

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

// Steps of the golden angle keep neighbouring numbers apart in colour.
const numbered = (index) => ({ "data-number": index + 1, style: `--hue: ${(index * 137.5 + 210) % 360}` });

// A piece is a string, or the attributes and text of a control. Each line has its own direction,
// and one that has not changed keeps its element.
function draw(pane, pieces) {
  const lines = [[]];
  for (const piece of pieces) {
    const [first, ...others] = typeof piece === "string" ? piece.split(/\n\s*\n/) : [piece];
    lines.at(-1).push(first);
    lines.push(...others.map((text) => [text]));
  }
  const hadFocus = pane.contains(document.activeElement) && document.activeElement.dataset.key;
  lines.forEach((line, place) => {
    const [old, signature] = [pane.children[place], JSON.stringify(line)];
    if (old?.signature === signature) return;
    const paragraph = make("p", { dir: "auto" });
    for (const piece of line) {
      paragraph.append(typeof piece === "string" ? piece : make("span", { role: "button", tabindex: -1, ...piece[0] }, piece[1]));
    }
    paragraph.signature = signature;
    if (old) old.replaceWith(paragraph);
    else pane.append(paragraph);
  });
  while (pane.children.length > lines.length) pane.lastChild.remove();
  keepOneStop(pane, hadFocus);
}

function keepOneStop(pane, focused) {
  if (!pane.querySelector("[tabindex='0']")) pane.querySelector("[data-key]")?.setAttribute("tabindex", 0);
  if (focused) pane.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
}

export function drawLinks(pane, view) {
  const pieces = [];
  let done = 0;
  for (const mention of view.mentions) {
    const [words, entity] = [view.slice(mention.shown), view.entityOf(mention)];
    const label = [words, entity && `${mention.entity + 1}, ${entity.label}`, mention.doubtful && "doubtful"];
    const kinds = [mention.antecedents && "pronoun", mention.doubtful && "doubtful"];
    const attributes = {
      "data-key": mention.span.join("-"),
      "aria-label": label.filter(Boolean).join(": "),
      class: kinds.filter(Boolean).join(" "),
      ...(entity && numbered(mention.entity)),
    };
    pieces.push(view.slice([done, mention.shown[0]]), [attributes, words]);
    done = mention.shown[1];
  }
  draw(pane, [...pieces, view.slice([done])]);
}

export function rewrittenPieces(view, rejected) {
  const [pieces, refused] = [[], new Set(rejected.map(String))];
  let done = 0;
  for (const { span, text, pronoun } of view.rewritten) {
    const [original, isKept] = [view.slice(span), !refused.has(String(pronoun))];
    const attributes = {
      "data-key": [...pronoun, span[0]].join("-"),
      "aria-label": `${text} in place of ${original}`,
      "aria-pressed": isKept,
      title: isKept ? `Was “${original}”` : `Rejected: “${text}”`,
      class: "change",
    };
    pieces.push(view.slice([done, span[0]]), [attributes, isKept ? text : original]);
    done = span[1];
  }
  return [...pieces, view.slice([done])];
}

export const drawRewritten = (pane, view, rejected) => draw(pane, rewrittenPieces(view, rejected));

export function drawEntities(list, view) {
  const hadFocus = list.contains(document.activeElement) && document.activeElement.dataset.key;
  const rows = view.byCount.map((entity) => {
    const count = entity.mentions.length;
    const facts = [entity.pronouns.join("/"), `${count} mention${count > 1 ? "s" : ""}`].filter(Boolean);
    return make(
      "button",
      { type: "button", tabindex: -1, "data-key": entity.index, "aria-pressed": false },
      make("span", numbered(entity.index), String(entity.index + 1)),
      make("bdi", {}, entity.label),
      make("span", { class: "quiet" }, facts.join(", ")),
    );
  });
  list.replaceChildren(...(rows.length ? rows : [make("p", { class: "quiet" }, "None.")]));
  keepOneStop(list, hadFocus);
}

// A pane is one stop for Tab, and the arrow keys move inside it.
export function makeToolbar(pane, activate) {
  pane.addEventListener("focusin", ({ target }) => {
    if (!target.dataset.key) return;
    pane.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    target.setAttribute("tabindex", 0);
  });
  pane.addEventListener("click", ({ target, detail }) => {
    const control = target.closest("[data-key]");
    if (control) activate(control.dataset.key, detail === 0);
  });
  pane.addEventListener("keydown", (event) => {
    const controls = [...pane.querySelectorAll("[data-key]")];
    const at = controls.indexOf(event.target);
    const next = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: controls.length - 1 };
    if (event.key in next) controls[next[event.key]]?.focus();
    else if (at >= 0 && (event.key === "Enter" || event.key === " ")) activate(event.target.dataset.key, true);
    else return;
    event.preventDefault();
  });
}
