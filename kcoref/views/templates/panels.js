// What is selected, a mention or an entity, with the controls that correct it.

import { make } from "./drawing.js";
import { same, withLinks, withName, withoutLink, withPronouns } from "./state.js";

const NEARBY = 25; // entities and other mentions that a link's menu offers
const PRONOUNS = ["he", "she", "they", "it", "he/they", "she/they"];

const button = (name, text, onclick) => make("button", { type: "button", name, onclick }, text);

function heading(text, close) {
  return make("div", { class: "bar" }, make("h3", {}, make("bdi", {}, text)), button("close", "Close", close));
}

// A menu acts on its button, since arrow keys change a closed menu's value.
function menu(name, label, action, options, chosen, act) {
  const items = options.map(([text], index) => make("option", { value: index, selected: index === chosen ? "" : null }, text));
  const select = make("select", { name, "aria-label": label }, ...items);
  const apply = button(`${name}-apply`, action, () => options.length && act(options[select.value][1]));
  apply.style.flex = "none";
  return make("label", {}, label, select, apply);
}

function nearby(view, mention) {
  const distance = (other) => (other.span[0] < mention.span[0] ? 1 : 4) * Math.abs(other.span[0] - mention.span[0]);
  const others = view.mentions.filter((other) => other !== mention && (!other.antecedents || other.antecedents.length === 1));
  const found = new Map();
  for (const other of others.sort((a, b) => distance(a) - distance(b))) {
    const entity = view.entityOf(other);
    const span = other.antecedents ? other.antecedents[0] : other.span;
    const text = entity ? `${entity.index + 1} ${entity.label}` : view.slice(span).slice(0, 50);
    if (found.size < NEARBY && !found.has(text) && !same(span, mention.span)) found.set(text, span);
  }
  return [...found];
}

export function mentionPanel(view, state, mention, actions) {
  const link = (span) => actions.change(withLinks(state, [mention.span], span));
  const entity = view.entityOf(mention);
  const isShown = entity && (!mention.antecedents || mention.antecedents.length);
  const answer = mention.antecedents?.length > 1 ? mention.antecedents.map(view.slice).join(" + ") : isShown && entity.label;
  const sureness = answer && mention.probability ? ` (${Math.round(100 * mention.probability)}% sure)` : "";
  const controls = [
    mention.antecedents?.length === 1 && button("confirm", "It is right", () => link(mention.antecedents[0])),
    button("unlink", "Unlink", () => link(null)),
    button("pick", "Pick in the text", actions.pick),
    state.corrections.some(({ span }) => same(span, mention.span)) &&
      button("forget", "Remove my correction", () => actions.change(withoutLink(state, mention.span))),
  ];
  const parts = [heading(`${view.slice(mention.span).slice(0, 80)} → ${answer || "no link"}${sureness}`, actions.close)];
  if (mention.antecedents) parts.push(make("p", { id: "reason", class: "kc-reason", "aria-live": "polite" }, "…"));
  parts.push(make("div", { class: "bar" }, ...controls.filter(Boolean)), menu("link", "Refers to", "Link", nearby(view, mention), 0, link));
  if (mention.antecedents) parts.push(make("details", {}, make("summary", {}, "Scores"), make("div", { id: "scores" })));
  return parts;
}

// The later entity's nouns, and the pronoun that may open it, are linked to the earlier one.
function merged(state, one, other) {
  const [first, second] = one.mentions[0][0] < other.mentions[0][0] ? [one, other] : [other, one];
  const spans = second.nouns.some((span) => same(span, second.mentions[0])) ? second.nouns : [second.mentions[0], ...second.nouns];
  return withLinks(state, spans, first.anchor);
}

export function entityPanel(view, state, entity, actions) {
  const name = make("input", { name: "name", value: entity.label, maxlength: 200, dir: "auto", "aria-label": "Name" });
  const rename = (event) => {
    event.preventDefault();
    actions.change(withName(state, entity, name.value.trim()));
  };
  const given = state.names.find((person) => person.name === entity.name)?.pronouns;
  // Pronouns go by name, and would make one entity of all who bear it.
  const hasOwnName = entity.nouns.length > 0 && view.entities.every((other) => other === entity || other.name !== entity.name);
  const pronouns = [["As in the text", ""], ...PRONOUNS.map((own) => [own, own])];
  const others = view.byCount.filter((other) => other !== entity).map((other) => [`${other.index + 1} ${other.label}`, other]);
  return [
    heading(`${entity.index + 1} ${entity.label}`, actions.close),
    make("div", { class: "bar" }, button("next", `Next of ${entity.mentions.length} mentions`, actions.next)),
    make("form", { onsubmit: rename }, make("label", {}, "Name", name, make("button", { name: "rename", style: "flex: none" }, "Rename"))),
    hasOwnName && menu("pronouns", "Pronouns", "Set", pronouns, PRONOUNS.indexOf(given) + 1, (own) => actions.change(withPronouns(state, entity, own))),
    menu("merge", "Same as", "Merge", others, 0, (other) => actions.change(merged(state, entity, other))),
  ].filter(Boolean);
}
