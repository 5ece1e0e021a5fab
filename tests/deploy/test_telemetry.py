import json
import logging
import os
import re
import secrets
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from firstline import errors
from firstline.client import Client
from firstline.client.routes import PROCESSES
from firstline.llm.settings import LlmSettings
from firstline.runtime.logs import JsonFormatter
from firstline.v1 import source_pb2
from firstline.v1.conversation_pb2 import ChatRequest
from scripts.manifests import DEPLOY, ROOT
from scripts.programs import promtool
from tests.deploy.collector import attributes, scrape, total
from tests.support.scripted_llm import FAULTS

MONITORING = DEPLOY / "monitoring"
QUESTION = "How do I export invoices for Zanzibar Quokkas?"
CALLERS_SPAN = "1" * 16


def samples(deployed):
    return [sample for name in PROCESSES for sample in scrape(deployed.stack.processes.children[name])]


def spans_of(deployed, trace_id, done):
    for _ in range(150):
        spans = [(name, span) for name, span in deployed.collector.spans if span.trace_id.hex() == trace_id]
        if done(spans):
            break
        time.sleep(0.2)
    return spans


def traced(trace_id):
    return [("traceparent", f"00-{trace_id}-{CALLERS_SPAN}-01")]


def dashboard_queries():
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel.get("targets", [])]


@pytest.fixture(scope="module")
def turn(deployed):
    """One turn, whose answer the LLM refuses to write, so that there is something to log."""
    deployed.llm.answer = FAULTS["400"]
    trace_id, token, before = secrets.token_hex(16), deployed.authority.customer("pro"), samples(deployed)
    with Client(deployed.stack.endpoints, token) as client:
        list(client.conversations.Chat(ChatRequest(message=QUESTION), metadata=traced(trace_id)))
    deployed.llm.reset()
    # A source's metrics exist only while the source does.
    with Client(deployed.stack.endpoints, deployed.authority.admin()) as admin:
        admin.sources.BeginSync(source_pb2.BeginSyncRequest(source={"name": "help"}, sync_id="1"))
        admin.sources.SaveSync(source_pb2.SaveSyncRequest(name="help", sync_id="1", result={}))
        after = samples(deployed)
        admin.sources.DeleteSource(source_pb2.DeleteSourceRequest(name="help"))
    return {"trace_id": trace_id, "token": token, "before": before, "after": after}


def test_a_turn_is_one_trace_across_the_five_services_and_holds_none_of_its_words(deployed, turn):
    def whole(spans):
        parents = {span.parent_span_id for _, span in spans} - {span.span_id for _, span in spans}
        return len({name for name, _ in spans}) == 5 and parents == {bytes.fromhex(CALLERS_SPAN)}

    spans = spans_of(deployed, turn["trace_id"], whole)
    assert whole(spans)
    assert {name for name, _ in spans} == {f"firstline-{process}" for process in PROCESSES}
    assert {"firstline.v1.ConversationService/Chat", "commit"} <= {span.name for _, span in spans}
    assert "Quokka" not in str(spans)


def test_both_ends_of_a_call_and_the_llm_have_the_conventional_attributes(deployed, turn):
    spans = spans_of(deployed, turn["trace_id"], lambda spans: any(span.name.endswith("/Chat") for _, span in spans))
    spans = spans_of(deployed, turn["trace_id"], lambda spans: len({name for name, _ in spans}) == 5)
    found = {(service, span.name, span.kind): attributes(span) for service, span in spans}
    method = "firstline.v1.RerankerService/Rerank"
    rpc = {"rpc.system.name": "grpc", "rpc.method": method, "rpc.status_code": "OK"}
    assert found["firstline-reranker", method, Span.SPAN_KIND_SERVER] == rpc
    assert found["firstline-retriever", method, Span.SPAN_KIND_CLIENT] == rpc | {"firstline.peer": "reranker"}

    model = LlmSettings().llm_model
    answered = found["firstline-condenser", f"chat {model}", Span.SPAN_KIND_CLIENT]
    assert (answered["gen_ai.operation.name"], answered["gen_ai.request.model"]) == ("chat", model)
    assert answered["server.address"] == "127.0.0.1"
    assert answered["gen_ai.usage.input_tokens"] > 0 < answered["gen_ai.usage.output_tokens"]
    assert found["firstline-orchestrator", f"chat {model}", Span.SPAN_KIND_CLIENT]["error.type"] == "http_400"


def test_a_failed_call_is_an_error_in_its_trace(deployed):
    trace_id = secrets.token_hex(16)
    with Client(deployed.stack.endpoints, deployed.authority.guest()) as client, pytest.raises(errors.NotFound):
        list(client.conversations.Chat(ChatRequest(message="hi", conversation_id="a" * 24), metadata=traced(trace_id)))
    spans = spans_of(deployed, trace_id, lambda spans: any(span.name.endswith("/Chat") for _, span in spans))
    assert [span.status.code for _, span in spans if span.name.endswith("/Chat")] == [Status.STATUS_CODE_ERROR]


def test_logs_are_json_with_the_trace_id_and_without_words_or_tokens(deployed, turn):
    logs = "".join(deployed.stack.processes.children[name].log.read_text() for name in PROCESSES)
    entries = [json.loads(line) for line in logs.splitlines()]
    assert {entry["service"] for entry in entries} == set(PROCESSES)
    assert "WARNING" in [entry["level"] for entry in entries if entry.get("trace_id") == turn["trace_id"]]
    assert "Quokka" not in logs
    assert turn["token"] not in logs


@pytest.mark.parametrize(
    "said",
    [
        "Task exception was never retrieved\nfuture: <Task finished exception=KeyError('Quokka')>",
        "Exception in callback deliver('Quokka')",
    ],
)
def test_what_asyncio_quotes_about_a_failure_is_left_out(said):
    line = JsonFormatter("tools").format(logging.makeLogRecord({"name": "asyncio", "msg": said}))
    assert json.loads(line)["message"] in ("Task exception was never retrieved", "Exception in callback deliver")


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("firstline_rpcs_total", {"method": "/firstline.v1.RerankerService/Rerank", "code": "OK"}),
        ("firstline_rpc_seconds_count", {"method": "/firstline.v1.CondenserService/Condense"}),
        ("firstline_peer_calls_total", {"peer": "tools", "code": "OK"}),
        ("firstline_retriever_hits_total", {"ranker": "articles_bm25"}),
        ("firstline_turns_total", {}),
        ("firstline_degraded_turns_total", {"outage": "llm"}),
        ("firstline_llm_tokens_total", {"direction": "input"}),
    ],
)
def test_a_turn_is_counted(turn, name, labels):
    assert total(turn["after"], name, **labels) > total(turn["before"], name, **labels)


def test_the_service_tokens_expiry_is_a_metric(turn):
    expiry = total(turn["after"], "firstline_token_expiry_timestamp_seconds", peer="reranker")
    assert expiry - time.time() == pytest.approx(12 * 3600, abs=3600)


def test_every_metric_and_label_in_the_dashboard_alerts_autoscaler_and_docs_is_really_served(turn):
    rules = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"][0]["rules"]
    queries = [*dashboard_queries(), *(rule["expr"] for rule in rules)]
    prose = [DEPLOY / "k8s/components/queued-tokens/kustomization.yaml", ROOT / "docs/operating.md"]
    served = {}
    for sample in turn["after"]:
        served.setdefault(sample.name, []).append(sample.labels)

    for file in prose:
        for name in re.findall(r"\bfirstline_\w+", file.read_text()):
            assert name in served or f"{name}_bucket" in served
    for query in queries:
        selectors = re.findall(r"\b(firstline_\w+)(?:\{(.*?)\})?", query)
        assert selectors
        for name, matchers in selectors:
            for label, operator, value in re.findall(r'(\w+)(=~|!~|!=|=)"(.*?)"', matchers):
                for one in value.split("|") if "~" in operator and "(" not in value else [value]:
                    assert any(re.fullmatch(one, labels[label]) for labels in served[name]), (name, label, one)
        known = {label for name, _ in selectors for labels in served[name] for label in labels}
        assert {label for by in re.findall(r"by \((.*?)\)", query) for label in by.split(", ")} <= known


def test_promtool_reads_every_query_and_the_alerts_fire_when_they_should(tmp_path):
    if not (tool := promtool()) and not os.environ.get("CI"):
        pytest.skip("promtool is not on PATH")
    queries = [{"record": "panel", "expr": query.replace("$__rate_interval", "5m")} for query in dashboard_queries()]
    (tmp_path / "panels.yaml").write_text(json.dumps({"groups": [{"name": "panels", "rules": queries}]}))
    for arguments in (
        ["check", "rules", MONITORING / "alerts.yaml", tmp_path / "panels.yaml"],
        ["test", "rules", Path(__file__).with_name("alert_cases.yaml")],
    ):
        outcome = subprocess.run([tool, *arguments], capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
