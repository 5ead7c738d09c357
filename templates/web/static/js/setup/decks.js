// Teaching a deck, and choosing or deleting a taught one.

import { request } from "../api.js";
import { all, byId, element, setAttributes, show, syncList } from "../dom.js";
import { connected } from "../link.js";
import { playPlain } from "../picture.js";
import { change } from "../settings.js";
import { confirmThen } from "../sheets.js";
import { attempt } from "../toast.js";
import { whileShowing } from "../views.js";
import { t } from "../words.js";

const TEACHING_PATIENCE_MS = 120_000;
const BUILT_IN = { name: "", ranks: [] };

const nameField = byId("deck-name");
let names = [];

export function startDecks() {
  whileShowing("deck", [connected], () => {
    show(byId("taught"), false);
    load();
    return playPlain(byId("deck-picture"));
  });
  byId("teach").addEventListener("submit", (event) => {
    event.preventDefault();
    teachOnceSure("/api/decks", { name: nameField.value });
  });
  byId("pick-photo").addEventListener(
    "click",
    () => nameField.reportValidity() && byId("deck-photo").click(),
  );
  byId("deck-photo").addEventListener("change", ({ target }) => {
    const [photo] = target.files;
    if (photo) teachOnceSure(`/api/decks?${new URLSearchParams({ name: nameField.value })}`, photo);
    target.value = "";
  });
}

async function load() {
  const answer = await attempt("GET", "/api/decks");
  if (!answer) return;
  names = answer.decks.map(({ name }) => name);
  syncList(byId("decks"), [BUILT_IN, ...answer.decks], {
    key: ({ name, ranks }) => `${name}:${ranks}`,
    create: deckRow,
    update: (row, { name }) => (row.querySelector("input").checked = name === answer.chosen),
  });
  if (document.activeElement !== nameField) nameField.value ||= unusedName();
}

function unusedName(number = 1) {
  const name = t("deck.default_name", { number });
  return names.includes(name) ? unusedName(number + 1) : name;
}

function deckRow({ name, ranks, error }) {
  const radio = element("input", { type: "radio", name: "deck" });
  radio.disabled = Boolean(error);
  radio.addEventListener("change", () => {
    show(byId("taught"), false);
    choose(name);
  });
  const about = element(
    "small",
    {},
    error ? t("deck.damaged") : name ? ranks.join(" ") : t("deck.built_in.about"),
  );
  const label = element(
    "label",
    { class: "choice" },
    radio,
    element("span", {}, name || t("deck.built_in"), " ", about),
  );
  const row = element("div", { class: "row" }, label);
  if (name) row.append(deleteButton(name));
  return row;
}

function deleteButton(name) {
  const button = element("button", { class: "danger" }, t("deck.delete"));
  button.addEventListener("click", () =>
    confirmThen(t("deck.delete_question", { name }), t("deck.delete"), async () => {
      await attempt("DELETE", `/api/decks?${new URLSearchParams({ name })}`);
      show(byId("taught"), false);
      load();
    }),
  );
  return button;
}

async function choose(name) {
  await change({ table: { deck: name } });
  await load();
}

function teachOnceSure(path, body) {
  const name = nameField.value.trim();
  if (names.includes(name))
    confirmThen(t("deck.replace_question", { name }), t("deck.replace"), () => teach(path, body));
  else teach(path, body);
}

async function teach(path, body) {
  const buttons = all("button", byId("teach"));
  for (const button of buttons) button.disabled = true;
  report("idle", t("deck.learning"));
  try {
    const { name, missed } = await request("POST", path, body, TEACHING_PATIENCE_MS);
    await choose(name);
    if (missed.length) report("unsure", t("deck.missed", { name, ranks: missed.join(", ") }));
    else report("good", t("deck.learnt", { name }));
  } catch (refusal) {
    report("fault", refusal.message, refusal.detail);
  }
  for (const button of buttons) button.disabled = false;
}

function report(tone, text, detail) {
  const notice = byId("taught");
  setAttributes(notice, { "data-tone": tone });
  notice.replaceChildren(text, detail ? element("small", { lang: "en" }, detail) : "");
  show(notice, true);
  notice.scrollIntoView({ block: "nearest" });
}
