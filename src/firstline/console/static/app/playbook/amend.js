// @ts-check
// Adds a fixed reply, or an example for a topic, to the draft without any YAML.

/** @import { TrialState } from "../trial.js" */

import { Button, Problem } from "../../ui/controls.js";
import { Field, Form } from "../../ui/fields.js";
import { label } from "../../ui/labels.js";
import { Segments } from "../../ui/parts.js";
import { h, useRef, useState } from "../../ui/preact.js";
import { useTask } from "../calls.js";
import { audienceLabel, optionsOf } from "../formats.js";
import { useKept } from "../kept.js";

const KINDS = { reply: "A fixed reply", example: "An example for a topic" };
const BLANK = { name: "", topic: "", reply: "", audience: "all" };

/**
 * The example is the trial's question, so it can be tried as soon as it is added.
 * @param {{ trial: TrialState, topics: string[], text: string, kind: string, onAmend: (text: string) => void }} props
 */
export function Amend({ trial: { staff, asked, setAsked, audiences }, topics, text, kind: linked, onAmend }) {
  const [kind, setKind] = useState(linked);
  const [form, setForm] = useKept(staff, "amendment", BLANK);
  const [added, setAdded] = useState(/** @type {string[]} */ ([]));
  const latest = useRef(text);
  latest.current = text;
  const task = useTask();

  async function add() {
    const topic = kind === "reply" ? form.name.trim().replace(/\s+/g, "_") : form.topic;
    const reply = kind === "reply" && { reply: form.reply, audience: form.audience };
    const amended = await staff.api.call("PlaybookService/AmendPlaybook", {
      text,
      topic,
      example: asked.question,
      ...reply,
    });
    if (latest.current !== text) throw new Error("The playbook was being edited meanwhile. Add this again.");
    onAmend(amended.text);
    setAdded([...added, topic]);
    setForm(BLANK);
  }

  /** @param {keyof typeof BLANK} field */
  const bound = (field) => ({
    value: form[field],
    required: true,
    onInput: (/** @type {string} */ value) => setForm({ ...form, [field]: value }),
  });
  const fields =
    kind === "reply"
      ? [
          h(Field, { ...bound("reply"), key: "reply", name: "The agent replies", rows: 3 }),
          h(
            "div",
            { class: "inline" },
            h(Field, { ...bound("name"), name: "Name of the new topic", placeholder: "gift_cards", code: true }),
            h(Field, { ...bound("audience"), name: "Who can get it", options: optionsOf(audiences, audienceLabel) }),
          ),
        ]
      : h(Field, {
          ...bound("topic"),
          name: "It is about",
          options: { "": "Choose a topic", ...optionsOf([...topics, ...added], label) },
        });
  const done = added.length > 0 && `Added to ${added.at(-1)} in the draft. Try it, then publish.`;
  return h(
    "section",
    { class: "card panel", "aria-label": "Add to the playbook" },
    h(
      Form,
      { onSubmit: () => task.run(add) },
      h(
        "div",
        { class: "page-head" },
        h("h2", null, "Add"),
        h(Segments, { name: "Add", options: KINDS, chosen: kind, onChoose: setKind }),
      ),
      h(Field, {
        name: "When a customer writes",
        required: true,
        value: asked.question,
        onInput: (question) => setAsked({ ...asked, question }),
        help: "Messages that mean the same match too. Leave out names and other details of one customer.",
      }),
      fields,
      h(Problem, null, task.problem?.message),
      h(
        "div",
        { class: "spread" },
        h("span", { class: "note", role: "status" }, done),
        h(Button, { type: "submit", "aria-disabled": task.busy }, "Add to the draft"),
      ),
    ),
  );
}
