import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click


@click.command("demo")
@click.option("--port", type=click.IntRange(1, 65535), help="Port to listen on. Otherwise 8378, or any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the link, without opening it.")
def command(port: int | None, no_browser: bool) -> None:
    """Try everything on a simulated community, apart from your own data and settings, until Ctrl-C."""
    from readworthy_server.cli.reading import progress_bar
    from readworthy_server.cli.sign_in import sign_in_link
    from readworthy_server.demo.preparation import demo_settings, prepare
    from readworthy_server.queueing.supervisor import serve
    from readworthy_server.store.database import Store

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed then too
    with TemporaryDirectory(prefix="readworthy-demo-") as home, Store(demo_settings(Path(home), port)) as store:
        click.echo("Simulating a community and training on it. Your own data is not touched.", err=True)
        with progress_bar() as progress:
            prepare(store, progress)

        def announce() -> None:
            click.echo(f"The demo is ready. Open this one-time link:\n\n    {sign_in_link(store)}\n", err=True)
            click.echo("Ctrl-C ends the demo and deletes its data.", err=True)
            if sys.stderr.isatty() and not no_browser:
                click.launch(sign_in_link(store))

        serve(store.settings, announce)
