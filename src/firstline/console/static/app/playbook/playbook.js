// @ts-check
// Edits, tries, publishes and rolls back the playbook.

/** @import { ApplyPlaybookResponse } from "contract" */
/** @import { ViewProps } from "../main.js" */
/** @typedef {{ text: string, base: number }} Draft `base` is the version that the text was a change to. */

import { Button, Problem } from "../../ui/controls.js";
import { Dialog, Field, Form } from "../../ui/fields.js";
import { h, useLayoutEffect, useState } from "../../ui/preact.js";
import { Loading, useLoaded, useTask } from "../calls.js";
import { useKept } from "../kept.js";
import { useTrial, Workbench } from "../trial.js";
import { Amend } from "./amend.js";
import { Changes, History } from "./history.js";

const POLL = 15_000;

/** @param {ViewProps} props */
export function Playbook({ identity: staff, query }) {
  const { api } = staff;
  const trial = useTrial(staff);
  const loaded = useLoaded(() => api.call("PlaybookService/GetPlaybook"), null, { every: POLL });
  const { version = 0, text: liveText = "", appliedBy = "" } = loaded.value?.playbook ?? {};
  const [draft, setDraft] = useKept(staff, "playbook", /** @type {Draft | null} */ (null));
  const [review, setReview] = useState(
    /** @type {(Draft & { title: string, dry: ApplyPlaybookResponse }) | null} */ (null),
  );
  const [checking, publishing] = [useTask(), useTask()];
  const text = draft?.text ?? liveText;

  // This also ends a draft that was published by a call whose response was lost.
  const isLive = Boolean(loaded.value) && draft?.text === liveText;
  useLayoutEffect(() => void (isLive && setDraft(null)), [isLive]);

  /** @param {Draft} sent @param {boolean} dryRun */
  const apply = ({ text, base }, dryRun) =>
    api.call("PlaybookService/ApplyPlaybook", { text, expectedVersion: base, dryRun }).finally(loaded.reload);

  /** @param {string} title @param {Draft} sent */
  async function check(title, sent) {
    publishing.clear();
    setReview({ ...sent, title, dry: await apply(sent, true) });
  }

  /** @param {number} earlier */
  async function rollBack(earlier) {
    const { playbook } = await api.call("PlaybookService/GetPlaybook", { version: earlier });
    await check(`Roll back to version ${earlier}?`, { text: playbook?.text ?? "", base: version });
  }

  /** @param {string} changed */
  const edit = (changed) => setDraft((last) => ({ text: changed, base: last?.base ?? version }));
  const overtaken =
    draft &&
    !isLive &&
    draft.base !== version &&
    h(
      "details",
      { class: "caution other warn" },
      h(
        "summary",
        null,
        `${appliedBy} has published version ${version} since you began. Copy in what they changed, then go on.`,
      ),
      h("pre", { tabindex: 0 }, h("code", null, liveText)),
      h(Button, { class: "small", onClick: () => setDraft({ ...draft, base: version }) }, "Go on with my draft"),
    );
  const editor = h(
    Form,
    { onSubmit: () => draft && checking.run(() => check("Publish these changes?", draft)) },
    h(
      "div",
      { class: "spread" },
      h("h2", null, "The whole playbook"),
      h(
        "span",
        { class: "tags", role: "status" },
        draft && h("span", { class: "tag warn" }, "Unpublished changes"),
        h("span", { class: version ? "tag good" : "tag" }, version ? `Version ${version} is live` : "None is live"),
      ),
    ),
    overtaken,
    h(Field, { name: "Playbook, as YAML", bare: true, code: true, rows: 18, value: text, onInput: edit }),
    h(Problem, null, checking.problem?.message),
    h(
      "div",
      { class: "actions" },
      draft && h(Button, { class: "quiet", onClick: () => setDraft(null) }, "Discard changes"),
      h(
        Button,
        { type: "submit", class: "primary", disabled: !draft, "aria-disabled": checking.busy },
        "Review and publish",
      ),
    ),
  );
  const dialog =
    review &&
    h(
      Dialog,
      {
        title: review.title,
        action: "Publish",
        onAction: () => publishing.run(() => apply(review, false).then(() => setReview(null))),
        onClose: () => setReview(null),
        task: publishing,
      },
      review.dry.unchanged
        ? h("p", null, "This is the live playbook already.")
        : h(Changes, { changes: review.dry.playbook?.changes }),
      review.dry.warnings.map((warning) => h("p", { class: "caution warn" }, warning)),
    );
  const named = loaded.value?.topics?.topics.map(({ name }) => name) ?? [];
  const topics = [...named, ...(loaded.value?.builtInTopics ?? [])];
  return h(
    "div",
    { class: "page wide" },
    h("div", { class: "page-head" }, h("h1", null, "Playbook")),
    h(
      Workbench,
      { trial, draft: draft ? { playbook: draft.text } : undefined },
      h(Loading, { of: loaded }),
      loaded.value && [
        h(Amend, { trial, topics, text, onAmend: edit, kind: query.get("add") ?? "reply" }),
        h("section", { class: "card panel" }, editor),
        h(History, { staff, version, rollBack }),
      ],
      dialog,
    ),
  );
}
