// @ts-check
// One user's chat: its state, and everything that changes it. It draws nothing.

/** @import { ChatDone, Message } from "contract" */
/** @import { Api } from "../shared/rpc.js" */
/** @import { Memory } from "./memory.js" */
/** @import { ChatState, Outgoing, Trouble, Turn } from "./state.js" */

import { CUSTOMER_SIDE, Feed, isOpen } from "../shared/feed.js";
import { asCallError, backOff, newRequestId } from "../shared/rpc.js";
import { batch, computed, effect, signal } from "../ui/preact.js";
import { ConversationList } from "./conversations.js";
import { FRESH, isBusy, isSettled, isStored, NO_FEED, troubleOf } from "./state.js";

// With the pauses between them these span about ten seconds, which is enough for a replica to restart.
const RETRIES = 5;

export class ChatStore {
  /** @type {import("@preact/signals").Signal<ChatState>} */
  state;
  /** The stored side of the conversation that is shown. */
  transcript = computed(() => this.state.value.feed?.state.value ?? NO_FEED);
  /** Whether the customer can see the chat. Out of sight nothing is marked as read. */
  inSight = signal(false);
  #api;
  #closed = new AbortController();
  /** @type {AbortController | null} */
  #sending = null;
  #marked = "";

  /** @param {Api} api @param {Memory} memory */
  constructor(api, memory) {
    this.#api = api;
    const remembered = memory.load();
    this.state = signal({ ...FRESH, ...remembered, feed: null });
    this.list = new ConversationList(api, this.#closed.signal);
    const stops = [effect(() => memory.save(this.state.value)), effect(() => this.#reconcile())];
    this.#closed.signal.addEventListener("abort", () => stops.forEach((stop) => void stop()));
    addEventListener("online", () => this.#resume(), { signal: this.#closed.signal });
    this.ready = this.#start();
  }

  close() {
    this.#closed.abort();
    this.#sending?.abort();
    this.#now.feed?.close();
  }

  /** @param {string} draft */
  type(draft) {
    this.#set({ draft });
  }

  /** Sends what is in the message box. */
  submit() {
    if (this.say(this.#now.draft.trim())) this.type("");
  }

  /**
   * Returns whether the message was taken. Those that wait for the network go before it.
   * @param {string} text
   */
  say(text) {
    if (isBusy(this.#now)) return false;
    this.#enqueue(text);
    this.#resume();
    return true;
  }

  askForPerson() {
    const asked = this.#now.outbox.find(({ text }) => !text);
    if (asked) return this.retry(asked);
    this.#enqueue("");
    this.#drain();
  }

  /** @param {Outgoing} item */
  retry(item) {
    this.#amend(item, { failure: null });
    this.#resume();
  }

  /** @param {Outgoing} item A message that was never stored. It goes back into the message box. */
  edit(item) {
    this.#set({ draft: [item.text, this.#now.draft].filter(Boolean).join("\n") });
    this.#remove(item);
  }

  /**
   * Shows a conversation, or a new one for an empty id. If that would abandon a message, it asks first.
   * @param {string} id
   */
  open(id) {
    const { conversationId, outbox } = this.#now;
    if (id && id === conversationId) this.#set({ browsing: false });
    else if (outbox.length > 0) this.#set({ leavingFor: id, browsing: false });
    else this.#show(id, FRESH);
  }

  /** @param {boolean} agreed The customer's answer when `open` asked. */
  leave(agreed) {
    if (!agreed) return this.#set({ leavingFor: null });
    this.#sending?.abort();
    this.#show(this.#now.leavingFor ?? "", FRESH);
  }

  /**
   * Opens the conversation that a link names, and returns whether it is this user's.
   * @param {string} conversationId
   */
  async openLink(conversationId) {
    await this.ready;
    const found = await this.#attempt(() => this.#api.call(CUSTOMER_SIDE.get, { conversationId, pageSize: 1 }));
    if (found) this.open(conversationId);
    return Boolean(found);
  }

  /** @param {boolean} browsing */
  browse(browsing) {
    this.#set({ browsing });
    if (browsing) this.list.refresh();
  }

  /** @param {Trouble} trouble */
  report(trouble) {
    this.#set({ trouble });
  }

  async withdraw() {
    const { feed, conversationId } = this.#now;
    await this.#attempt(async () => {
      try {
        feed?.note(await this.#api.call("ConversationService/WithdrawHandoff", { conversationId }));
      } catch (error) {
        // Nothing is waiting: an earlier attempt got through, or someone has just claimed it.
        if (asCallError(error).code !== "FAILED_PRECONDITION") throw error;
        await feed?.refresh();
      }
    });
  }

  /** @param {Message} answer @param {boolean} resolved @param {string} [comment] It is given after a No. */
  async rate(answer, resolved, comment) {
    const { feed, conversationId, rating: before } = this.#now;
    const { seq } = answer;
    if (before?.pending) return;
    this.#set({ rating: { seq, pending: true, asksWhy: comment !== undefined } });
    const request = { conversationId, seq, resolved, comment };
    const response = await this.#attempt(() => this.#api.call("ConversationService/SubmitFeedback", request));
    if (feed !== this.#now.feed) return;
    if (!response) return this.#set({ rating: before });
    batch(() => {
      feed?.note({ message: { ...answer, feedback: { resolved, comment: comment ?? "" } } });
      this.#set({ rating: { seq, pending: false, asksWhy: !resolved && comment === undefined } });
      if (response.turn) this.#finish(response.turn);
    });
  }

  /** @param {string} email */
  async leaveEmail(email) {
    const { feed, conversationId } = this.#now;
    const call = () => this.#api.call("ConversationService/SetContactEmail", { conversationId, email });
    const response = await this.#attempt(call, "badEmail");
    if (response) feed?.note(response);
  }

  get #now() {
    return this.state.peek();
  }

  /** @param {Partial<ChatState>} change */
  #set(change) {
    if (!this.#closed.signal.aborted) this.state.value = { ...this.#now, ...change };
  }

  /** Picks up where the page was left, once a guest's conversations have become this user's. */
  async #start() {
    for (let failures = 0; this.#now.guestToken && !this.#closed.signal.aborted; failures++) {
      try {
        await this.#api.call("ConversationService/AdoptConversation", { guestToken: this.#now.guestToken });
        this.#set({ guestToken: "" });
      } catch (error) {
        if (asCallError(error).passing) await backOff(failures);
        else this.#set({ guestToken: "" });
      }
    }
    this.#show(this.#now.conversationId);
    this.list.refresh();
    this.#resume();
  }

  /** @param {string} conversationId @param {Partial<ChatState>} [rest] */
  #show(conversationId, rest) {
    if (this.#closed.signal.aborted) return;
    this.#now.feed?.close();
    const watched = conversationId && !this.#now.guestToken;
    this.#set({ conversationId, feed: watched ? new Feed(this.#api, CUSTOMER_SIDE, conversationId) : null, ...rest });
  }

  /** Runs whenever the state or the transcript changes, and draws the consequences. */
  #reconcile() {
    const { feed, outbox, browsing } = this.state.value;
    const transcript = this.transcript.value;
    const { conversation, problem, messages } = transcript;
    const inSight = this.inSight.value;
    if (!feed) return;
    // The conversation has expired, or been erased.
    if (problem?.code === "NOT_FOUND") return this.#show("");
    for (const item of outbox) if (isSettled(item, transcript)) this.#remove(item);
    // Out of sight, it holds a connection only while a person may write.
    feed.wanted = inSight || !conversation || isOpen(conversation.handoff);
    const reply = messages.findLast(({ role }) => role === "ROLE_STAFF");
    if (reply) this.#noteReply(feed.conversationId, reply.seq, inSight && !browsing);
  }

  /** @param {string} conversationId @param {number} seq The last reply by staff. @param {boolean} read */
  async #noteReply(conversationId, seq, read) {
    const mark = `${conversationId} ${seq} ${read}`;
    if (mark === this.#marked) return;
    this.#marked = mark;
    try {
      if (read) await this.#retrying(() => this.#api.call("ConversationService/MarkRead", { conversationId, seq }));
      this.list.refresh();
    } catch (error) {
      // The watch's return tries again.
      if (asCallError(error).passing) this.#marked = "";
    }
  }

  /** @param {string} text */
  #enqueue(text) {
    const item = { requestId: newRequestId(), text, mayBeStored: false, failure: null };
    // A stored message that could not be answered is in the transcript, and the customer has moved on from it.
    const kept = this.#now.outbox.filter(
      (each) => !each.failure || !isStored(each, "ROLE_CUSTOMER", this.transcript.peek()),
    );
    this.#set({ outbox: [...kept, item], trouble: null, leavingFor: null, rating: null });
  }

  /** @param {Outgoing} item @param {Partial<Outgoing>} change */
  #amend({ requestId }, change) {
    this.#set({
      outbox: this.#now.outbox.map((each) => (each.requestId === requestId ? { ...each, ...change } : each)),
    });
  }

  /** @param {Outgoing} item */
  #remove({ requestId }) {
    const { turn } = this.#now;
    const outbox = this.#now.outbox.filter((each) => each.requestId !== requestId);
    if (turn?.requestId === requestId) this.#sending?.abort();
    this.#set({ outbox, turn: turn?.requestId === requestId ? null : turn });
  }

  /** Queues again whatever the network held back. */
  #resume() {
    for (const item of this.#now.outbox) if (item.failure?.word === "offline") this.#amend(item, { failure: null });
    this.#drain();
  }

  /** Sends the outbox, one item at a time. */
  async #drain() {
    const item = this.#now.outbox.find(({ failure }) => !failure);
    if (!item || this.#sending || this.#now.guestToken || this.#closed.signal.aborted) return;
    this.#sending = new AbortController();
    const { signal } = this.#sending;
    this.#set({ turn: { requestId: item.requestId, stage: "STAGE_UNDERSTANDING", text: "", reconnecting: false } });
    try {
      await this.#retrying(() => this.#deliver(item, signal), signal);
      this.#remove(item);
      this.list.refresh();
    } catch (error) {
      if (!signal.aborted) this.#fail(item, troubleOf(asCallError(error), Date.now()));
    }
    this.#sending = null;
    this.#drain();
  }

  /** @param {Outgoing} item @param {Trouble} failure */
  #fail(item, failure) {
    // The conversation is gone, so the item stays queued and starts another.
    if (failure.word === "gone" && this.#now.conversationId) return this.#show("", { turn: null });
    // Later messages wait with it, so that none overtakes it. A request for a person is tried all the same.
    /** @type {(each: Outgoing) => boolean} */
    const held = (each) => each.requestId === item.requestId || (failure.word === "offline" && Boolean(each.text));
    const outbox = this.#now.outbox.map((each) => (held(each) ? { ...each, failure: each.failure ?? failure } : each));
    this.#set({ outbox, turn: null });
  }

  /**
   * Makes one attempt.
   * @param {Outgoing} item
   * @param {AbortSignal} signal
   */
  async #deliver(item, signal) {
    const request = { conversationId: this.#now.conversationId, requestId: item.requestId };
    const before = this.#now.outbox.find(({ requestId }) => requestId === item.requestId)?.mayBeStored;
    let mayBeStored = before || navigator.onLine;
    let heard = false;
    this.#amend(item, { mayBeStored });
    try {
      if (!item.text) {
        const { conversation } = await this.#api.call("ConversationService/RequestHandoff", request, { signal });
        if (conversation && !signal.aborted) this.#feedOf(conversation.id)?.note({ conversation });
        return;
      }
      let text = "";
      const events = this.#api.stream("ConversationService/Chat", { ...request, message: item.text }, { signal });
      for await (const { accepted, stage, delta, done } of events) {
        if (signal.aborted) return;
        heard = true;
        if (accepted) this.#feedOf(accepted.conversationId)?.note(accepted);
        // Each attempt streams the reply from its start, so what an earlier one showed stays until it is overtaken.
        text += delta ?? "";
        const overtaken = !this.#now.turn?.text.startsWith(text);
        this.#advance({ reconnecting: false, ...(stage && { stage }), ...(overtaken && { text }) });
        if (accepted) this.#advance({ agent: accepted.agent });
        if (done) this.#finish(done);
      }
    } catch (error) {
      const { code, passing } = asCallError(error);
      const refused = ["INVALID_ARGUMENT", "RESOURCE_EXHAUSTED", "UNAUTHENTICATED", "PERMISSION_DENIED"].includes(code);
      mayBeStored = heard || (refused ? Boolean(before) : mayBeStored);
      this.#amend(item, { mayBeStored });
      if (passing && !signal.aborted) this.#advance({ reconnecting: true });
      throw error;
    }
  }

  /** @param {Partial<Turn>} change */
  #advance(change) {
    const { turn } = this.#now;
    if (turn) this.#set({ turn: { ...turn, ...change } });
  }

  /** @param {ChatDone} done */
  #finish({ conversationId, reply, handoff }) {
    const feed = this.#feedOf(conversationId);
    feed?.note({ message: reply });
    // A closed widget watches only while a handoff is open, so it must hear of one.
    if (handoff && handoff.id !== this.transcript.peek().conversation?.handoff?.id) feed?.refresh().catch(() => {});
  }

  /**
   * Returns a conversation's feed if it is the one shown. The first response gives a new conversation its id.
   * @param {string} id
   */
  #feedOf(id) {
    if (!this.#now.conversationId) this.#show(id);
    return id === this.#now.conversationId ? this.#now.feed : null;
  }

  /**
   * Repeats a call that is safe to repeat, while its failures may pass and the browser has a network.
   * @template Result
   * @param {() => Promise<Result>} call
   */
  async #retrying(call, signal = this.#closed.signal) {
    for (let failures = 0; ; await backOff(failures++)) {
      signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        if (!asCallError(error).passing || failures === RETRIES || !navigator.onLine || signal.aborted) throw error;
      }
    }
  }

  /**
   * Returns a call's result, or tells the customer why there is none.
   * @template Result
   * @param {() => Promise<Result>} call
   * @param {Trouble["word"]} [invalid] What to say if the service refuses the input.
   */
  async #attempt(call, invalid = "failed") {
    this.#set({ trouble: null });
    try {
      return (await this.#retrying(call)) ?? null;
    } catch (caught) {
      const error = asCallError(caught);
      this.report(error.code === "INVALID_ARGUMENT" ? { word: invalid } : troubleOf(error, Date.now()));
      return null;
    }
  }
}
