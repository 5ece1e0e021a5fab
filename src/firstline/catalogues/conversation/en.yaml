greeting: Hello! What can I help you with?
welcome: Glad to help. If anything else comes up, just ask.
listening: I'm here if you have another question.
goodbye: Goodbye! Come back any time.
never_mind: All right, I'll leave things as they are. I'm here if you need anything else.
identity: I'm an automated assistant, not a person.
identity_agent: I'm {agent}, an automated assistant.
identity_company: I'm the automated assistant of {company}.
identity_agent_company: I'm {agent}, the automated assistant of {company}.
invite: I can answer from the help centre and your account, or get you a person. What can I help you with?
ask_matter: I'm happy to help. What are you trying to do, and what happens when you try?
ask_matter_again: Which page or feature is it about, and do you see an error message? You can also ask me for a person.
ask_matter_upset: I'm sorry about the trouble. Tell me what is going wrong, or ask me for a person.
which: Do you mean {first} or {second}?
which_one: Which one do you mean?
choices: 'One of these may help. Pick one, tell me more, or ask me for a person:'
choices_nearest: 'The help centre may not cover that. These come closest. Pick one, or ask me for a person:'
choices_instead: 'Sorry that didn''t help. One of these might, or you can ask me for a person:'
choices_for: 'As for "{question}", one of these may help:'
choice_also: '(Also: {headings})'
try_instead: 'Sorry that didn''t help. Here is something else to try:'
from_ticket: 'This solved a similar case:'
nothing: I couldn't find an answer to that. You could try putting it another way.
nothing_else: Sorry that didn't help. I couldn't find anything else that fits.
unanswered: I couldn't find an answer to "{question}".
cannot_do: I can't make that change for you myself.
other_language: I couldn't find an answer in your language. I can search the help centre if you write in {language}.
language_en: English
language_other: the help centre's own language
offer: Would you like me to pass this to a person?
offer_instead: Would you rather a person handled this for you?
ask_first: That may need a person on our team. Would you like me to pass it to one?
option_person: Yes, get a person
option_no_thanks: No, thanks
option_yes: 'Yes'
option_no: 'No'
pressed_no: That didn't help.
sign_in: I can't do that without an account. Please sign in, and ask me again.
ask_detail: What is the {detail}?
detail_choices: 'I need one of these: {choices}.'
detail_date: I need one real date with its day, month and year, such as 23 March 2030 or 2030-03-23.
detail_integer: I need one whole number, in digits.
detail_number: I need one number, in digits.
detail_range: It can be from {minimum} to {maximum}.
detail_minimum: It must be at least {minimum}.
detail_maximum: It can be at most {maximum}.
detail_form: I need just one, in a form like {example}.
detail_length: That can be at most {most} characters long.
detail_unusable: Sorry, that isn't in a form that I can use.
one_at_a_time: I can do one thing at a time, so please ask me for the rest afterwards.
not_done: All right, I haven't changed anything.
action_done: Done.
action_failed: That didn't go through, so nothing has changed.
action_unknown: I can't tell whether that went through, so a person needs to check. Please don't ask for it again until they have.
action_needs_approval: A person on our team has to approve this first, so nothing has changed yet.
action_refused: Our team did not approve that, so nothing has changed.
action_expired: That request has run out, so I haven't changed anything. Ask me again if you still want it.
action_rehearsed: This is a test, so the action was not carried out.
broken_off: My answer broke off there.
retriever_down: I can't search the help centre right now. Please try again shortly.
tools_down: I can't reach your account right now, so this leaves out your orders and your plan.
lookup_down: I can't reach your account right now. Please try again shortly.
condenser_down: I may have misunderstood you. If you need a person, choose "Talk to a person".
policy: That is something only a person on our team can act on.
struggling: I'm sorry that I haven't been able to help with this.
waiting: I've passed this conversation to our support team. They will see anything that you add here.
team_back: They are away at the moment, and back on {day} at {time} ({zone}).
ask_email: So that they can reach you if you leave, send your e-mail address as a message of its own.
email_saved: Thank you. Our team can now reach you at {email}.
still_waiting: Your request is waiting for a person, who will see what you write here. To go back to me instead, say "{words}".
option_back: back to the assistant
too_many_handoffs: You already have several requests waiting for our team, so I can't open another. Please add this to one of those conversations.
claimed: '{name} has joined the conversation.'
someone: A member of our support team
resolved: Our support team has marked this as resolved. If there is anything else, just ask.
handed_back: Our support team has handed this conversation back to the assistant.
withdrawn: The request for a person has been withdrawn.
monday: Monday
tuesday: Tuesday
wednesday: Wednesday
thursday: Thursday
friday: Friday
saturday: Saturday
sunday: Sunday
