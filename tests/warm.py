"""`python -m MODULE` without seconds of imports: a server that has the libraries forks for each.

The project's own code is imported afresh each time, so a command runs as it does for users.
"""

import json
import os
import socket
import sys

_ALWAYS = "numpy typer rich.console rich.progress regex openpyxl jinja2 chardet"
_TRAINING = "torch torch._dynamo torch.onnx onnx seqeval.metrics pandas pooch pydantic"
_LIBRARIES = {
    **dict.fromkeys(["train", "evaluate", "explain"], _TRAINING),
    "pipeline": f"{_TRAINING} pypinyin matplotlib.figure fontTools.ttLib",
    "dvc": "celery.result celery.app.base dulwich.porcelain dvc_data.index dvc_data.hashfile.db "
    "fsspec hydra networkx pygit2 requests ruamel.yaml scmrepo.git voluptuous",
}
"""By a word of the command."""


def _run(request, streams):
    import runpy
    import traceback

    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ |= request["environment"]
    sys.path[0], sys.argv = request["folder"], request["arguments"]
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def serve(listener):
    """Until standard input closes."""
    import gc
    import importlib
    import select
    from contextlib import suppress

    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        _, streams, *_ = socket.recv_fds(connection, 1, 3)
        request = json.loads(connection.makefile().readline())
        wanted = [_ALWAYS, *(_LIBRARIES.get(word, "") for word in request["arguments"])]
        for name in " ".join(wanted).split():
            importlib.import_module(name)
        gc.freeze()
        if os.fork() == 0:
            try:
                connection.sendall(bytes([_run(request, streams)]))
            finally:
                os._exit(0)
        connection.close()
        for stream in streams:
            os.close(stream)
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)


def ask(address, arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        folder = os.getcwd()  # noqa: PTH109
        request = {"folder": folder, "environment": dict(os.environ), "arguments": arguments}
        connection.sendall(json.dumps(request).encode() + b"\n")
        return (connection.recv(1) or b"\1")[0]


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(socket.socket(fileno=int(sys.argv[2])))
    else:
        assert sys.argv[2] == "-m"
        sys.exit(ask(sys.argv[1], sys.argv[3:]))
