"""Labelled sets over real help centres, whose pages are read from clones of their owners' repositories."""

import hashlib
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel

from firstline.evaluation.labelled import LabelledSet, LabelledTurn, Passage, Said, section_name
from firstline.readers import read
from firstline.v1.knowledge_pb2 import Article
from firstline_retriever.knowledge.outline import sections

CONVERSATIONS = Path(__file__).parent / "examples" / "help-centres"
# A labelled turn's id starts with this when the message goes on with the conversation's subject.
GOES_ON = ">"
# With no LLM, about this share of the replies offer choices, and the rest quote a section.
CHOICES_SHARE = 0.35

# The encoder gains nothing from more turns than those of the centres that train both adapters.
Use = Literal["both", "reranker", "held out"]


class Centre(BaseModel):
    repository: str
    commit: str
    folder: str = ""
    pages: str = ""
    use: Use = "both"


def help_centres(clones: Path, *uses: Use) -> dict[str, LabelledSet]:
    """Returns the centres that have any of those uses. A missing repository is cloned."""
    listed = yaml.safe_load((CONVERSATIONS / "centres.yaml").read_text())
    centres = {name: Centre.model_validate(fields) for name, fields in listed.items()}
    return {
        name: _labelled(CONVERSATIONS / f"{name}.txt", _pages(centre, clones / name))
        for name, centre in centres.items()
        if centre.use in uses
    }


def made_up_centres() -> list[LabelledSet]:
    """Returns model-written centres of trades that publish none on GitHub. Each is one file, with `#` before a page."""
    centres = []
    for file in sorted((CONVERSATIONS / "made-up").glob("*.md")):
        pages = (page.split("\n", 1) for page in f"\n{file.read_text()}".split("\n# ")[1:])
        corpus = [Passage(id=title, title=title, text=text) for title, text in pages]
        centres.append(_labelled(file.with_suffix(".txt"), corpus))
    return centres


def _labelled(file: Path, corpus: list[Passage]) -> LabelledSet:
    turns = list(_turns(file.read_text().splitlines(), dict(_texts(corpus))))
    return LabelledSet(file.with_suffix(""), corpus, turns, by_section=True)


def _pages(centre: Centre, clone: Path) -> list[Passage]:
    if not clone.exists():
        subprocess.run(["git", "clone", "--bare", f"https://github.com/{centre.repository}", clone], check=True)
    git, tree = ["git", f"--git-dir={clone}"], f"{centre.commit}:{centre.folder}"
    paths = subprocess.check_output([*git, "ls-tree", "-r", "-z", "--name-only", tree], text=True).split("\0")
    with tempfile.TemporaryDirectory() as folder:
        for path in (each for each in paths if each.endswith((".md", ".mdx")) and re.match(centre.pages, each)):
            (copy := Path(folder, path)).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(subprocess.check_output([*git, "show", f"{centre.commit}:{Path(centre.folder, path)}"]))
        served = [record.message for record in read("articles", Path(folder)) if not record.withheld]
    # Of pages whose front matter gives them one id, the first is loaded.
    articles = {each.id: each for each in reversed(served) if isinstance(each, Article)}
    return [Passage(id=each.id, title=each.title, text=each.text) for each in reversed(articles.values())]


def _texts(corpus: Sequence[Passage]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yields each section's name, with its label as a choice and its text."""
    for page in corpus:
        for section in sections(page.text):
            headings = list(section.breadcrumb)
            if headings and headings[0].casefold() == (page.title or "").casefold():
                del headings[0]
            if section.text.strip():
                yield section_name(page.id, headings), (" › ".join([page.title or "", *headings[-1:]]), section.text)


def _turns(lines: Sequence[str], texts: Mapping[str, tuple[str, str]]) -> Iterator[LabelledTurn]:
    names = {hashlib.sha256(name.encode()).hexdigest()[:6]: name for name in texts}
    chance, history, opening = random.Random(0), list[Said](), ""
    for number, line in enumerate(lines):
        if line.startswith("<"):
            history[-1] = Said(role="agent", text=line[1:])
            continue
        mark = line[0] if line[0] in (GOES_ON, "+") else ""
        if not mark:
            history, opening = [], str(number)
        message, _, digests = line.removeprefix(mark).rpartition("=")
        relevant = [names[digest] for digest in digests.split() if digest in names]
        # A turn whose sections a newer reader no longer finds is neither answerable nor unanswerable.
        answerable = bool(relevant) or (None if digests.strip() else False)
        yield LabelledTurn(
            id=f"{mark}{number}",
            conversation=opening,
            history=history,
            message=message,
            relevant=relevant,
            answerable=answerable,
        )
        reply = Said(role="agent", text=_reply(relevant, texts, chance))
        history = [*history, Said(role="user", text=message), reply]


def _reply(relevant: Sequence[str], texts: Mapping[str, tuple[str, str]], chance: random.Random) -> str:
    """Stands in for what Firstline would have said: a quotation, choices that hold the answer, or a decline."""
    if not relevant:
        return "I couldn't find an answer to that. Would you like me to pass this to a person?"
    if chance.random() > CHOICES_SHARE:
        return texts[relevant[0]][1][:700]
    names = list(texts)
    place = names.index(relevant[0])
    offered = [relevant[0], chance.choice(names[max(place - 3, 0) : place + 4]), chance.choice(names)]
    chance.shuffle(offered)
    listed = (f"{at}. **{texts[name][0]}**: {texts[name][1][:160]}" for at, name in enumerate(offered, 1))
    return "\n".join(["One of these may help. Pick one, tell me more, or ask me for a person:\n", *listed])
