"""The condenser's settings."""

from pydantic import Field, FilePath

from firstline.inference.settings import EmbeddingSettings
from firstline.llm.settings import LlmSettings
from firstline.runtime.settings import LocaleSettings, OrderRefSettings, ServiceSettings


class UnderstandingSettings(OrderRefSettings, EmbeddingSettings):
    """For reading a message with no LLM. A score is near 1 for a message like the examples, near 0 for any other."""

    # A team's own example messages, read after the built-in ones.
    intent_examples: FilePath | None = None
    # From here a message may need a person. Below a half, because a missed request costs more than a needless question.
    person_only_score: float = Field(default=0.35, gt=0, le=1)
    # From here the agent hands off without asking first, even if an LLM saw no such request.
    person_only_sure_score: float = Field(default=0.6, gt=0, le=1)
    # A long message has many parts, each a chance of a false alarm, so a part needs this much more.
    part_margin: float = Field(default=0.1, ge=0, le=1)
    # To skip the search, as small talk or a pure look-up. High, because a needless search costs little.
    no_search_score: float = Field(default=0.6, gt=0, le=1)
    # For any other label: more likely than not.
    label_score: float = Field(default=0.5, gt=0, le=1)
    # From here a message matches one of the playbook's topics.
    topic_score: float = Field(default=0.46, gt=0, le=1)
    # From here that match is acted on without asking first.
    topic_sure_score: float = Field(default=0.56, gt=0, le=1)
    # The cosine to a tool's example at which the tool is called.
    tool_likeness: float = Field(default=0.62, gt=0, le=1)
    # The cosine at which its result needs no search beside it.
    tool_sure_likeness: float = Field(default=0.8, gt=0, le=1)


class CondenserSettings(ServiceSettings, UnderstandingSettings, LocaleSettings, LlmSettings):
    # The wait for the LLM to read a message. The customer is waiting, and the local reading is ready by then.
    condense_llm_timeout: float = Field(default=5.5, gt=0)
    # The wait for the LLM to write a summary. No customer waits for it.
    summary_llm_timeout: float = Field(default=15, gt=0)
    # How much of each earlier turn a prompt holds, so that a pasted log is not paid for on every later turn.
    prompt_turn_characters: int = Field(default=1000, gt=0)
    # The longest summary, which is about 400 tokens however long the conversation.
    summary_characters: int = Field(default=1500, ge=200, le=8000)
    # The cosine at which two questions are on one topic.
    topic_likeness: float = Field(default=0.55, gt=0, le=1)
