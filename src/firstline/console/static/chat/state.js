// @ts-check
// The state of a customer's chat, and what follows from it. Everything here is pure.

/** @import { Message, Stage } from "contract" */
/** @import { Feed, FeedState } from "../shared/feed.js" */
/** @import { CallError } from "../shared/rpc.js" */
/**
 * A message, or a request for a person, from the press of its button until its reply is stored. It keeps its request
 * id through every attempt and reload, so the service takes it once.
 * @typedef {object} Outgoing
 * @property {string} requestId
 * @property {string} text It is empty in a request for a person.
 * @property {boolean} mayBeStored An attempt may have reached the service, so the text can no longer be edited.
 * @property {Trouble | null} failure It is set once the attempts have stopped.
 */
/**
 * @typedef {object} Turn The progress of the outgoing item that is being sent.
 * @property {string} requestId
 * @property {Stage} stage
 * @property {string} [agent] The playbook's name for the agent.
 * @property {string} text The reply, as far as it has come.
 * @property {boolean} reconnecting
 */
/**
 * @typedef {object} Trouble A failure as the customer is told of it.
 * @property {"offline" | "limited" | "signIn" | "failed" | "badEmail" | "gone" | "userChanged"} word
 * @property {number} [retryAt] When a limit ends, in milliseconds since the epoch.
 */
/**
 * @typedef {object} ChatState
 * @property {string} conversationId With none, the next message starts a conversation.
 * @property {Feed | null} feed
 * @property {string} draft
 * @property {Outgoing[]} outbox It is sent in order, and belongs to the conversation that is shown.
 * @property {Turn | null} turn
 * @property {string} guestToken The guest whose conversations must be adopted before anything else is done.
 * @property {string | null} leavingFor The conversation to open, once the customer agrees to leave the outbox.
 * @property {boolean} browsing The list of conversations is shown in place of the transcript.
 * @property {{ seq: number, pending: boolean, asksWhy: boolean } | null} rating The answer that was rated last.
 * @property {Trouble | null} trouble
 */

import { isOpen } from "../shared/feed.js";

/** This is the part of the state that ends when another conversation is opened. */
export const FRESH = {
  outbox: [],
  turn: null,
  leavingFor: null,
  browsing: false,
  rating: null,
  trouble: null,
};

/** @type {FeedState} */
export const NO_FEED = { messages: [], conversation: null, problem: null, hasEarlier: false };

/**
 * A service's own message is for developers, and in English, so a customer gets a word for its kind.
 * @param {CallError} error
 * @param {number} now
 * @returns {Trouble}
 */
export function troubleOf({ code, passing, retryAfter }, now) {
  if (code === "RESOURCE_EXHAUSTED") return { word: "limited", retryAt: retryAfter && now + retryAfter * 1000 };
  if (code === "UNAUTHENTICATED" || code === "PERMISSION_DENIED") return { word: "signIn" };
  if (code === "NOT_FOUND") return { word: "gone" };
  return { word: passing ? "offline" : "failed" };
}

/** @type {(item: Outgoing, role: Message["role"], feed: FeedState) => boolean} */
export const isStored = ({ requestId }, role, { messages }) =>
  messages.some((message) => message.requestId === requestId && message.role === role);

/**
 * Says whether the transcript shows that an item needs nothing more, whatever became of its own connection.
 * @param {Outgoing} item
 * @param {FeedState} feed
 */
export function isSettled(item, feed) {
  if (isStored(item, "ROLE_ASSISTANT", feed)) return true;
  // The assistant is quiet while a person has the conversation, so no reply is due.
  const withPerson = isOpen(feed.conversation?.handoff);
  return withPerson && (!item.text || (Boolean(item.failure) && isStored(item, "ROLE_CUSTOMER", feed)));
}

/**
 * A reply is on its way over a working connection. Anything sent now would answer what the customer has not read.
 * @param {ChatState} state
 */
export const isBusy = ({ turn, rating }) => Boolean((turn && !turn.reconnecting) || rating?.pending);

/**
 * Returns the reply whose options can be pressed: the last thing said, while nothing is on its way.
 * @param {ChatState} state
 * @param {FeedState} feed
 */
export function offering(state, { messages, conversation }) {
  const last = messages.findLast(({ role }) => role !== "ROLE_NOTICE");
  const idle = state.outbox.length === 0 && !isBusy(state) && !isOpen(conversation?.handoff);
  return idle && last?.options.length ? last : undefined;
}

/**
 * Returns the answer to ask "Did this solve it?" about. A later reply that waits for a yes or no comes first.
 * @param {ChatState} state
 * @param {FeedState} feed
 */
export function toRate(state, feed) {
  if (state.outbox.length > 0 || !feed.conversation || isOpen(feed.conversation.handoff)) return undefined;
  const answer = feed.messages.findLast(isAnswer);
  const offer = offering(state, feed);
  return offer && offer !== answer ? undefined : answer;
}

/** @param {Message} message A reply that was stored before replies had kinds counts if it cites a source. */
function isAnswer({ role, kind, citations }) {
  return (
    role === "ROLE_STAFF" || kind === "REPLY_KIND_ANSWER" || (kind === "REPLY_KIND_UNSPECIFIED" && citations.length > 0)
  );
}
