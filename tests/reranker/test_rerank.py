import asyncio

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client import REGISTRY

from firstline.errors import DeadlineExceeded, InvalidArgument, Overloaded, PermissionDenied
from firstline.v1.reranker_pb2 import InfoRequest, RerankRequest
from firstline_reranker.app import app

QUERY = "How do I reset my password?"
ANSWER = "To reset your password, choose Forgot password on the sign-in page and follow the emailed link."
OTHERS = ["Shipping to Canada costs $12.", "Invoices are sent monthly.", ""]
LONG = "The warehouse ships parcels on weekdays and sends a tracking code for each. " * 40
LARGE = RerankRequest(query=QUERY, texts=[LONG] * 256)
SMALL = RerankRequest(query=QUERY, texts=[ANSWER])


@pytest.fixture(scope="module")
async def reranker(services):
    await services.start(app, inference_workers=1, reranker_batch_texts=4, reranker_queue_tokens=4000)
    return services.client(services.authority.retriever()).reranker


async def test_a_conversation_is_read_in_place_of_the_query_by_the_adapted_model(reranker):
    texts = ["Bike hire\nHiring a bike costs £20 a day.", "Gift wrapping\nWrapping costs £3 an item."]
    for best, earlier in enumerate(("can I hire a bike", "do you gift wrap")):
        reply = await reranker.Rerank(RerankRequest(query=QUERY, texts=texts, conversation=f"how much\n{earlier}"))
        assert reply.results[0].index == best
    info = await reranker.Info(InfoRequest())
    assert reply.model == info.conversation_model != info.model == (await reranker.Rerank(SMALL)).model


async def test_with_the_adapter_off_the_query_is_read(own_services):
    await own_services.start(app, reranker_adapter=False)
    stub = own_services.client(own_services.authority.retriever()).reranker
    reply = await stub.Rerank(RerankRequest(query=QUERY, texts=[*OTHERS, ANSWER], conversation="shipping to Canada"))
    assert (reply.results[0].index, (await stub.Info(InfoRequest())).conversation_model) == (len(OTHERS), "")


def metric(name, **labels):
    return REGISTRY.get_sample_value(f"firstline_reranker_{name}", labels) or 0


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.fixture
async def saturated(reranker):
    """A request of half a minute's work is under way, and the test never waits for it."""
    large = asyncio.ensure_future(reranker.Rerank(LARGE))
    await until(lambda: metric("queued_tokens"))
    yield large
    large.cancel()
    await until(lambda: not metric("queued_tokens"))


async def test_every_text_comes_back_best_first_with_its_raw_logit(reranker):
    response = await reranker.Rerank(RerankRequest(query=QUERY, texts=[*OTHERS, ANSWER]))
    scores = [result.score for result in response.results]
    assert response.results[0].index == 3
    assert sorted(result.index for result in response.results) == [0, 1, 2, 3]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > 5 and scores[-1] < -5
    assert all(result.exact and not result.truncated for result in response.results)
    assert response.compute_milliseconds > 0


async def test_a_score_does_not_depend_on_the_other_texts(reranker):
    alone = await reranker.Rerank(SMALL)
    among = await reranker.Rerank(RerankRequest(query=QUERY, texts=[LONG, *OTHERS, ANSWER]))
    assert alone.results[0].score == among.results[0].score


async def test_keep_spares_the_full_model_most_of_a_wide_list_and_says_which(reranker):
    texts = [f"{OTHERS[index % 2]} See section {index}." for index in range(30)]
    texts[23] = ANSWER
    full = await reranker.Rerank(RerankRequest(query=QUERY, texts=texts))
    thinned = await reranker.Rerank(RerankRequest(query=QUERY, texts=texts, keep=5))
    assert all(result.exact for result in full.results)
    assert [result.exact for result in thinned.results] == [True] * 10 + [False] * 20
    assert thinned.results[0].index == 23
    assert all(result in full.results for result in thinned.results[:10])


async def test_a_huge_passage_is_cut_and_reported_and_the_rest_are_not(reranker):
    huge = (LONG * 40)[:100_000]
    response = await reranker.Rerank(RerankRequest(query=QUERY, texts=[OTHERS[0], huge, ANSWER]))
    assert {result.index: result.truncated for result in response.results} == {0: False, 1: True, 2: False}
    assert response.results[0].index == 2


async def test_a_pasted_log_as_the_query_leaves_the_passage_its_share(reranker):
    log = "Why does the database connection time out? " + "ERROR db connection timeout after 30s\n" * 540
    # They differ only after 150 tokens, so equal scores would mean that the query had crowded them out.
    texts = [LONG[:800] + ending for ending in (OTHERS[1], "A database connection timeout means a full pool.")]
    first, second = (await reranker.Rerank(RerankRequest(query=log, texts=texts))).results
    assert first.truncated and second.truncated
    assert first.index == 1 and first.score > second.score + 1


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"texts": ["a"]}, "query"),
        ({"query": "a"}, "texts"),
        ({"query": "a", "texts": ["a" * 262_145]}, "texts"),
        ({"query": "a", "texts": ["a"], "keep": -1}, "keep"),
    ],
)
async def test_a_bad_request_names_its_field(reranker, fields, named):
    with pytest.raises(InvalidArgument, match=named):
        await reranker.Rerank(RerankRequest(**fields))


async def test_a_customer_may_not_rerank(reranker, services):
    with pytest.raises(PermissionDenied):
        await services.client(services.authority.customer("ada")).reranker.Rerank(SMALL)


async def test_info_states_the_model_and_limits_that_hold(reranker):
    info = await reranker.Info(InfoRequest())
    assert (info.model, info.backend) == ("cross-encoder/ms-marco-MiniLM-L6-v2", "onnx-int8")
    assert (info.max_pair_tokens, info.max_queued_tokens, info.workers) == (512, 4000, 1)
    most = await reranker.Rerank(RerankRequest(query="a", texts=["a"] * info.max_texts))
    assert len(most.results) == info.max_texts
    with pytest.raises(InvalidArgument):
        await reranker.Rerank(RerankRequest(query="a", texts=["a"] * (info.max_texts + 1)))


async def test_a_large_request_does_not_starve_a_small_one(reranker, saturated):
    assert (await reranker.Rerank(SMALL)).results
    assert not saturated.done()


async def test_a_request_with_no_room_is_refused_whole(reranker, saturated):
    queued, refused = metric("queued_tokens"), metric("refused_total", reason="queue_full")
    with pytest.raises(Overloaded, match="queue is full"):
        await reranker.Rerank(LARGE)
    assert (metric("queued_tokens"), metric("refused_total", reason="queue_full")) == (queued, refused + 1)


async def test_health_answers_while_saturated(services, saturated):
    async with grpc.aio.insecure_channel(services.addresses["reranker"]) as channel:
        health = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service="ready"))
    assert health.status == health.SERVING
    assert not saturated.done()


async def test_a_request_past_its_deadline_is_dropped_unfinished(reranker):
    abandoned, answered = metric("abandoned_total"), metric("tokens_total")
    with pytest.raises(DeadlineExceeded):
        await reranker.Rerank(LARGE, timeout=0.5)
    await until(lambda: metric("abandoned_total") > abandoned)
    assert (metric("queued_tokens"), metric("tokens_total")) == (0, answered)


async def test_a_stop_finishes_the_requests_already_admitted(own_services):
    await own_services.start(app, shutdown_grace=60)
    reranker = own_services.client(own_services.authority.retriever()).reranker
    call = asyncio.ensure_future(reranker.Rerank(RerankRequest(query=QUERY, texts=[LONG] * 8)))
    await until(lambda: metric("queued_tokens"))
    await own_services.stop("reranker")
    assert len((await call).results) == 8
