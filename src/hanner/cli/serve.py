import logging
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.errors import needs
from hanner.runtime.shipped import GENERAL

logger = logging.getLogger(__name__)


def serve(
    context: typer.Context,
    model: options.Model = Path(GENERAL),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")
    ] = 8000,
    dictionary: options.DictionaryFile = None,
    today: options.Today = None,
    rules: options.Rules = None,
    no_agree: options.NoAgree = False,
    min_score: options.MinScore = 0.0,
    max_body: Annotated[
        int | None, typer.Option(min=1, help="The largest body in bytes; by default 4 MiB.")
    ] = None,
    max_queue: Annotated[
        int | None, typer.Option(min=1, help="Bytes of bodies that may wait; by default 16 MiB.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            "--threads",
            min=1,
            help="Threads for each of small and large requests; by default, one per core.",
        ),
    ] = None,
    labels: options.Labels = None,
    join_lines: options.JoinLines = False,
) -> None:
    """Serve a model over HTTP, with a page to try it on."""
    with needs("serve"):
        from hanner.serving import http

    app = http.create_app(
        options.tagger(context, model),
        max_body=max_body or http.MAX_BODY,
        max_queue=max_queue or http.MAX_QUEUE,
        threads=workers,
        name=model.resolve().name,
    )
    # uvicorn raises the signal again once it has drained, and that is a success.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with http.listen(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        logger.info("serving on http://%s:%d", name, listener.getsockname()[1])
        http.serve(app, listener)
