"""Starts MongoDB and the five services, and keeps them running."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from firstline.client.health import not_ready
from firstline.client.routes import PROCESSES
from firstline.errors import FailedPrecondition
from firstline.launcher.authority import LIFETIME, Authority
from firstline.launcher.mongodb import start_mongodb
from firstline.launcher.ports import accepts_connections, addresses
from firstline.launcher.processes import Child, Processes
from firstline.launcher.state import State, write_private
from firstline.runtime.settings import PlanSettings, load

# A process that ends this often within the window is broken, and starting it again would only hide that.
MAX_RESTARTS = 5
RESTART_WINDOW = 60
# A first start may download models for minutes; a service that listens but stays unready has a problem to tell.
UNREADY_PATIENCE = 120
# These store nothing, so they load their models while MongoDB starts.
STATELESS = ("condenser", "reranker")


@dataclass
class Stack:
    state: State
    authority: Authority
    processes: Processes
    say: Callable[[str], None]
    # Each running process but MongoDB, as `endpoints.json` lists them.
    endpoints: dict[str, str] = field(default_factory=dict)
    # Kept free for a console.
    console_address: str = ""
    mongo_uri: str = field(default="", repr=False)
    _tokens_due: float = 0

    def publish(self) -> None:
        write_private(self.state.endpoints_file, json.dumps(self.endpoints, indent=2) + "\n")

    def start_demo_console(self) -> None:
        where = {"FIRSTLINE_DIR": str(self.state.root.resolve()), "FIRSTLINE_CONSOLE_LISTEN": self.console_address}
        command = [sys.executable, "-m", "firstline.console.demo"]
        child = self.processes.start("console", command, where | _address_variables(self.endpoints))
        while not accepts_connections(self.console_address):
            child.check()
            time.sleep(0.05)
        self.endpoints["console"] = self.console_address

    def start_sync(self, file: Path, every: str) -> Path:
        """Returns its log. It signs its own tokens, whatever other deployment the environment may name."""
        command = [sys.executable, "-m", "firstline", "sync", str(file), "--every", every]
        own = {"FIRSTLINE_DIR": str(self.state.root.resolve()), "FIRSTLINE_TOKEN": "", "FIRSTLINE_TOKEN_FILE": ""}
        return self.processes.start("sync", command, own | _address_variables(self.endpoints)).log

    def renew_tokens(self) -> None:
        keys = self.state.folder("keys")
        write_private(keys / "orchestrator.token", self.authority.orchestrator(load(PlanSettings).plans[-1]))
        write_private(keys / "retriever.token", self.authority.retriever())
        self._tokens_due = time.time() + LIFETIME / 12

    def supervise(self, pause: Callable[[float], bool]) -> None:
        """Starts again whatever ends, until `pause` returns true."""
        restarts: dict[str, list[float]] = {}
        while not pause(0.25):
            if time.time() > self._tokens_due:
                self.renew_tokens()
            for child in self.processes.children.values():
                if child.alive:
                    continue
                now = time.monotonic()
                recent = restarts[child.name] = [t for t in restarts.get(child.name, []) if now - t < RESTART_WINDOW]
                if len(recent) >= MAX_RESTARTS:
                    child.check()
                recent.append(now)
                self.say(f"{child.name} stopped, and is being started again. Its log is {child.log}.")
                child.start()


@contextmanager
def running_stack(
    state: State,
    first_port: int = 0,
    environment: Mapping[str, str] | None = None,
    only: Sequence[str] = PROCESSES,
    say: Callable[[str], None] = lambda _: None,
) -> Iterator[Stack]:
    """Yields once every service is ready. `environment` adds to, and overrides, what each is given."""
    with state.held(), Processes(state.folder("logs")) as processes:
        stack = Stack(state, Authority(state.folder("keys")), processes, say)
        chosen = addresses([*PROCESSES, "mongodb", "console"], first_port)
        stack.endpoints = {name: chosen[name] for name in only}
        stack.console_address = chosen["console"]
        stack.renew_tokens()
        given = {**os.environ, **(environment or {})}

        def start(names: Iterable[str]) -> None:
            for name in names:
                command = [sys.executable, "-m", "firstline", "serve", name]
                own = {**_environment(stack, name, chosen), **(environment or {})}
                processes.start(name, command, own | {"FIRSTLINE_MONGO_URI": stack.mongo_uri})

        try:
            start(name for name in only if name in STATELESS)
            own_mongodb = given.get("FIRSTLINE_MONGO_URI")
            stack.mongo_uri = own_mongodb or start_mongodb(state, chosen["mongodb"], processes, say)
            start(name for name in only if name not in STATELESS)
            for name in only:
                _await_ready(processes.children[name], chosen[name], processes, say)
            yield stack
        finally:
            # The orchestrator needs the others to finish its turns, and all of them need MongoDB.
            state.endpoints_file.unlink(missing_ok=True)
            processes.stop("console", "sync", "orchestrator")
            processes.stop(*only)


def _environment(stack: Stack, name: str, chosen: Mapping[str, str]) -> dict[str, str]:
    try:
        issuers = [stack.authority.issuer, *json.loads(os.environ.get("FIRSTLINE_ISSUERS") or "[]")]
    except (ValueError, TypeError):
        raise FailedPrecondition("FIRSTLINE_ISSUERS must be a JSON list of issuers.") from None
    return {
        "FIRSTLINE_LISTEN": chosen[name],
        "FIRSTLINE_ISSUERS": json.dumps(issuers),
        "FIRSTLINE_TOKEN_FILE": str(stack.state.folder("keys") / f"{name}.token"),
        # Five processes cannot share one port; this makes each take its own and log it.
        "FIRSTLINE_METRICS_LISTEN": "127.0.0.1:0" if os.environ.get("FIRSTLINE_METRICS_LISTEN") else "",
        "FIRSTLINE_SHUTDOWN_GRACE": "5",
        **_address_variables(chosen),
    }


def _address_variables(chosen: Mapping[str, str]) -> dict[str, str]:
    return {f"FIRSTLINE_{process.upper()}_ADDRESS": chosen[process] for process in PROCESSES}


def _await_ready(child: Child, address: str, processes: Processes, say: Callable[[str], None]) -> None:
    started = listening_since = time.monotonic()
    told = False
    while problem := not_ready(address):
        for other in processes.children.values():
            other.check()
        now = time.monotonic()
        if not problem.listening:
            listening_since = now
        elif now - listening_since > UNREADY_PATIENCE:
            raise FailedPrecondition(f"{child.name} is not ready. {problem.reason}\nIts log is {child.log}.")
        if now - started > 10 and not told:
            told = True
            say(f"Waiting for the {child.name}. A first start downloads the models and prepares them.")
        time.sleep(0.05)
