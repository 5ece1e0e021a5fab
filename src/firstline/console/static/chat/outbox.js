// @ts-check
// What is not in the transcript yet: messages on their way, the reply as it is written, and what went wrong.

/** @import { Words } from "../shared/words.js" */
/** @import { Outgoing, Trouble, Turn } from "./state.js" */
/** @import { PropsWithButtons } from "./view.js" */

import { isOpen } from "../shared/feed.js";
import { Button } from "../ui/controls.js";
import { Markdown } from "../ui/markdown.js";
import { Verbatim } from "../ui/message.js";
import { Fragment, h, useEffect, useState } from "../ui/preact.js";
import { isStored } from "./state.js";

// After this many milliseconds with no progress, the customer is told that it is slow.
const SLOW = 6000;

/** @param {Trouble} trouble @param {Words} words */
export function explain({ word, retryAt }, words) {
  if (!retryAt) return words[word];
  const soon = retryAt - Date.now() < 12 * 3600_000;
  const time = new Date(retryAt).toLocaleString(words.language, {
    timeStyle: "medium",
    dateStyle: soon ? undefined : "medium",
  });
  return words.limitedUntil.replace("{time}", time);
}

/** @param {PropsWithButtons} props */
export function OutboxView({ store, words, pressing }) {
  const { outbox, turn, rating } = store.state.value;
  const transcript = store.transcript.value;
  const withPerson = isOpen(transcript.conversation?.handoff);

  /** @param {Outgoing} item */
  function drawn(item) {
    const stored = isStored(item, "ROLE_CUSTOMER", transcript);
    const what = !item.text ? words.personNotAsked : item.mayBeStored ? words.unanswered : words.unsent;
    // The limit on open handoffs is the one that time does not lift.
    const enough = !item.text && item.failure?.word === "limited" && !item.failure.retryAt;
    const why = item.failure && (enough ? words.enoughHandoffs : `${what} ${explain(item.failure, words)}`);
    const choices = h(
      "div",
      { class: "choices" },
      h(Button, { class: "small", onClick: pressing(() => store.retry(item)) }, words.retry),
      item.text &&
        !item.mayBeStored &&
        h(Button, { class: "small", onClick: pressing(() => store.edit(item)) }, words.edit),
    );
    return h(
      Fragment,
      { key: item.requestId },
      item.text && !stored && h(Bubble, { role: "customer", author: words.you }, h(Verbatim, { text: item.text })),
      why && h("div", { class: "problem", role: "alert" }, h("p", null, why), choices),
      turn?.requestId === item.requestId && h(TurnView, { turn, words, quiet: withPerson || !item.text }),
    );
  }

  return h(
    Fragment,
    null,
    outbox.map(drawn),
    rating?.pending && !rating.asksWhy && h(Progress, { text: words.sending }),
  );
}

/** @param {{ role: string, author: string, children?: import("preact").ComponentChildren }} props */
function Bubble({ role, author, children }) {
  return h(
    "div",
    { class: `message ${role}` },
    h("div", { class: "byline" }, author),
    h("div", { class: "bubble" }, children),
  );
}

/**
 * `quiet` says that the assistant is not going to reply.
 * @param {{ turn: Turn, words: Words, quiet: boolean }} props
 */
function TurnView({ turn, words, quiet }) {
  const [stalled, setStalled] = useState(/** @type {Turn | null} */ (null));
  useEffect(() => {
    const timer = setTimeout(() => setStalled(turn), SLOW);
    return () => clearTimeout(timer);
  }, [turn]);
  const { stage, text, reconnecting } = turn;
  const doing = quiet || stage === "STAGE_UNSPECIFIED" ? words.sending : words[stage];
  const status = reconnecting ? words.reconnecting : stalled === turn ? words.slow : !text && doing;
  // The reply's sources arrive with its end.
  const prose = h(Markdown, { text, mark: (number) => h("span", { class: "mark" }, number) });
  return h(
    Fragment,
    null,
    text && h(Bubble, { role: "assistant", author: turn.agent || words.assistant }, prose),
    status && h(Progress, { text: status }),
  );
}

/** @param {{ text: string }} props */
function Progress({ text }) {
  const dots = h("span", { class: "dots" }, h("i", null), h("i", null), h("i", null));
  return h("p", { class: "progress", role: "status" }, dots, text);
}
