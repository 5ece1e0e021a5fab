// @ts-check
// The questions that found no good answer, each with its conversations and the ways to answer it.

/** @import { KnowledgeGap, ListKnowledgeGapsResponse } from "contract" */
/** @import { Staff } from "../main.js" */

import { Button } from "../../ui/controls.js";
import { Bar, Empty } from "../../ui/parts.js";
import { h } from "../../ui/preact.js";
import { since } from "../formats.js";
import { Fixes } from "../trial.js";
import { Panel, Table } from "./panel.js";

/** @param {{ staff: Staff, publishes: boolean, found: ListKnowledgeGapsResponse, limit: number, onMore: () => void }} props */
export function Gaps({ staff, publishes, found, limit, onMore }) {
  const gaps = found.gaps.slice(0, limit);
  const note = [
    "Questions that found no good answer, grouped by topic. Open one to see why. It leaves the list once it is mended.",
    gaps.length < found.total && `These are the top ${gaps.length} of ${found.total}.`,
    found.truncated && "There were too many to group, so only the newest count.",
  ];

  /** @param {KnowledgeGap} gap */
  function opening({ question, examples, askings, conversations }) {
    const wordings = examples.map((example) => h("span", { class: "muted", dir: "auto" }, example));
    const links = askings.map(({ conversationId, seq, question: asked, askedAt }) =>
      h(
        "li",
        null,
        h("a", { href: `#/inbox/${conversationId}?seq=${seq}` }, asked),
        h("span", { class: "note" }, ` ${since(askedAt)} ago`),
      ),
    );
    return h(
      "details",
      null,
      h("summary", null, h("span", { class: "gap", dir: "auto" }, question), wordings),
      h(
        "p",
        { class: "note" },
        askings.length < conversations ? `The newest ${askings.length} of its conversations:` : "Its conversations:",
      ),
      h("ul", { class: "changes" }, links),
      publishes && h(Fixes, { staff, question, plan: "" }),
    );
  }

  const rows = gaps.map((gap) => [
    opening(gap),
    h("span", { class: "measured" }, h(Bar, { share: gap.conversations / gaps[0].conversations }), gap.conversations),
    gap.timesAsked,
    `${since(gap.lastAskedAt)} ago`,
  ]);
  const table = h(Table, {
    headings: ["Question", "Chats", "Asked", "Last asked"],
    rows,
    keys: gaps.map(({ question }) => question),
  });
  const none = h(
    Empty,
    { icon: "search", title: "No gaps" },
    "When the help centre has no answer to a question, it is listed here.",
  );
  return h(
    Panel,
    { title: "Knowledge gaps", note: note.filter(Boolean).join(" ") },
    gaps.length ? h("div", { class: "gaps" }, table) : none,
    gaps.length < found.gaps.length && h(Button, { class: "quiet more", onClick: onMore }, "Show more"),
  );
}
