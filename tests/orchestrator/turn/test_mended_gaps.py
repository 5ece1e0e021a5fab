"""A gap leaves the list when staff have mended it, and not before."""

from firstline.v1.insight_pb2 import ListKnowledgeGapsRequest
from firstline.v1.knowledge_pb2 import DeleteDocumentsRequest, UpsertDocumentsRequest
from firstline.v1.playbook_pb2 import ApplyPlaybookRequest
from firstline.v1.retriever_pb2 import CORPUS_ARTICLES
from tests.retriever.documents import article


async def gaps(company):
    return [gap.question for gap in (await company.staff().insight.ListKnowledgeGaps(ListKnowledgeGapsRequest())).gaps]


async def publish(company, *documents):
    await company.admin.knowledge.UpsertDocuments(UpsertDocumentsRequest(documents=documents))


async def test_an_article_mends_a_gap_while_the_customer_who_asked_may_read_it(company):
    question, text = "Can I bring my parrot to the workshop?", "You can bring your parrot to the workshop in a cage."
    await company.talk().say(question)
    await publish(company, article("parrots", text, "Parrots at the workshop", audience="enterprise"))
    assert question in await gaps(company)
    await publish(company, article("parrots", text, "Parrots at the workshop"))
    assert question not in await gaps(company)
    await company.admin.knowledge.DeleteDocuments(DeleteDocumentsRequest(corpus=CORPUS_ARTICLES, ids=["parrots"]))
    assert question in await gaps(company)


async def test_an_answer_that_was_rejected_mends_nothing_until_it_changes(company):
    question, talk = "How do I descale the kettle?", company.talk()
    await publish(company, article("kettle", "To descale the kettle, boil water in it.", "Descaling the kettle"))
    await talk.say(question)
    await talk.say("that didn't work")
    assert question in await gaps(company)
    await publish(company, article("kettle", "To descale the kettle, boil vinegar in it.", "Descaling the kettle"))
    assert question not in await gaps(company)


async def test_a_fixed_reply_mends_its_own_gap_and_no_other(company):
    mended, other = "Do you sponsor marathons?", "How tall is Mount Kenya?"
    for question in (mended, other):
        await company.talk().say(question)
    assert {mended, other} <= set(await gaps(company))
    text = f"topics:\n  sponsoring:\n    examples:\n      - {mended}\n    then: reply\n    text: We sponsor no races.\n"
    await company.admin.playbooks.ApplyPlaybook(ApplyPlaybookRequest(text=text))
    assert {mended, other} & set(await gaps(company)) == {other}
