// @ts-check
// What the chat tells or asks the customer outside the transcript.

/** @import { Props, PropsWithButtons } from "./view.js" */

import { isOpen } from "../shared/feed.js";
import { Button } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { h, useId } from "../ui/preact.js";

/**
 * Says where the handoff stands, and that staff have written in another conversation.
 * @param {PropsWithButtons} props
 */
export function Banners({ store, words, pressing }) {
  const handoff = store.transcript.value.conversation?.handoff;
  const elsewhere = store.list.unread.value.find(({ id }) => id !== store.state.value.conversationId);
  const withdraw = h(Button, { class: "quiet small", onClick: pressing(() => store.withdraw()) }, words.withdraw);
  const claimed = words.claimed.replace("{name}", () => handoff?.staffName || words.staff);
  return h(
    "div",
    { role: "status" },
    handoff?.status === "HANDOFF_STATUS_WAITING" &&
      h("div", { class: "banner warn" }, h(Icon, { name: "clock" }), words.waiting, withdraw),
    handoff?.status === "HANDOFF_STATUS_CLAIMED" &&
      h("div", { class: "banner good" }, h(Icon, { name: "person" }), claimed),
    elsewhere &&
      h(
        "div",
        { class: "banner news" },
        h(Icon, { name: "chat" }),
        words.unreadElsewhere,
        h(Button, { class: "quiet small", onClick: pressing(() => store.open(elsewhere.id)) }, words.open),
      ),
  );
}

/**
 * Asks a guest who was handed off where the team can reach them. It promises no mail, since a deployment may have
 * no mail server.
 * @param {Props} props
 */
export function EmailForm({ store, words }) {
  const id = useId();
  const { conversation } = store.transcript.value;
  const email = conversation?.contactEmail;
  if (!isOpen(conversation?.handoff)) return null;
  if (email)
    return h(
      "p",
      { class: "notice", role: "status" },
      words.emailKept.replace("{email}", () => email),
    );
  if (!conversation?.wantsEmail) return null;

  /** @param {import("preact").TargetedSubmitEvent<HTMLFormElement>} event */
  function onSubmit(event) {
    event.preventDefault();
    store.leaveEmail(String(new FormData(event.currentTarget).get("email")));
  }

  return h(
    "form",
    { class: "contact", onSubmit },
    h("label", { for: id }, words.emailLabel),
    h("input", { id, name: "email", type: "email", autocomplete: "email", required: true, maxlength: 254 }),
    h(Button, { type: "submit" }, words.save),
  );
}

/** @param {PropsWithButtons} props */
export function LeaveQuestion({ store, words, pressing }) {
  const choices = h(
    "div",
    { class: "choices" },
    h(Button, { class: "small", onClick: pressing(() => store.leave(false)) }, words.stay),
    h(Button, { class: "small", onClick: pressing(() => store.leave(true)) }, words.leave),
  );
  return h("div", { class: "question warn", role: "alert" }, h("p", null, words.leaving), choices);
}
