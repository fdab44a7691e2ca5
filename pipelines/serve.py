"""`ernie-drop serve`: answers questions over HTTP, with the model kept warm."""

import argparse
import socket
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

from .console import complain, counted, waiting
from .loading import load_pipeline
from .material import read_documents

_LIBRARIES = ("fastapi", "fastapi_offline", "uvicorn")
_SECONDS_TO_FINISH = 10


def run(arguments: argparse.Namespace) -> int:
    if not all(map(find_spec, _LIBRARIES)):
        raise ValueError(f"the server needs the serve extra, or run: pip install {' '.join(_LIBRARIES)}")
    from .serve_app import create_app, is_loopback

    # The port comes first: a taken one is reported before the slow steps.
    with listen(arguments.host, arguments.port) as listener:
        folder = read_documents([arguments.folder], arguments.encoding) if arguments.folder else None
        # OpenMP keeps workers for each living thread that has run torch. With two such threads they
        # outnumber the cores, and sleep between operators: a third of the throughput.
        with ThreadPoolExecutor(1) as passing_thread:
            qa = passing_thread.submit(_warm_pipeline, arguments).result()
        is_local = is_loopback(listener.getsockname()[0])
        with waiting("Indexing"):
            app = create_app(qa, folder, arguments.day_first, is_local)
        if not is_local:
            complain("the server has no password: whoever can reach its port can ask it questions")
        holding = f" with {counted(len(folder.documents), 'document')}" if folder else ""
        print(f"Ernie is at {address(listener)}{holding} (/docs describes it; Ctrl-C stops it)", flush=True)
        make_server(app).run([listener])
    return 0


def _warm_pipeline(arguments: argparse.Namespace) -> Any:
    qa = load_pipeline(arguments.model, arguments.device)
    qa(question="How many are there?", context="There are 2.")  # The first call is the slowest.
    return qa


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise ValueError(
            f"cannot listen on {host}, port {port}: {str(error.strerror).split(' (')[0]}"
        ) from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: Any) -> Any:
    import uvicorn

    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH)
    )
