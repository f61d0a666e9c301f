"""`kcoref serve`: the resolver over HTTP."""

import socket
import sys
from typing import Annotated

import typer

import kcoref
from kcoref.cli import options
from kcoref.errors import KcorefError


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. The service has no authentication.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    max_bytes: Annotated[int, typer.Option(min=1, help="Refuse larger requests.")] = 1_000_000,
    model: options.Model = None,
    threshold: options.Threshold = None,
    names: options.Names = None,
    preference_table: options.PreferenceTable = None,
    gpu: options.Gpu = False,
) -> None:
    """Serve JSON routes, and a page to paste text into."""
    try:
        import uvicorn

        from kcoref.service.routes import build_service
    except ModuleNotFoundError as error:
        raise KcorefError(
            f"the service needs the extra 'serve' ({error.name} is missing):"
            " pip install 'kcoref[serve]'"
        ) from None

    is_six = ":" in host
    try:
        family = socket.AF_INET6 if is_six else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise KcorefError(
            f"cannot listen there: {error}; choose another --host or --port"
        ) from None
    with listener:
        resolver = kcoref.load(
            model, threshold=threshold, names=names, preference_table=preference_table, gpu=gpu
        )
        address, port = listener.getsockname()[:2]
        url = f"http://[{address}]:{port}/" if is_six else f"http://{address}:{port}/"
        config = uvicorn.Config(build_service(resolver, max_bytes), log_level="warning")
        print(f"kcoref: serving on {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])
