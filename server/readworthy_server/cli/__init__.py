"""The `readworthy` command. Each subcommand is a module here, loaded only when it is run."""

import importlib
import os
from typing import Any

import click

from readworthy_server.errors import ReadworthyError

# By name: the module that defines `command`, and the line that --help shows.
COMMANDS = {
    "serve": ("serve", "Run the API, the dashboard, the workers and the schedule."),
    "demo": ("demo", "Try everything on a simulated community."),
    "score": ("score", "Score the comments in a file."),
    "import": ("import_", "Import comments and evidence from files or a Manifold market."),
    "export": ("export", "Write stored comments and evidence in the import format."),
    "retrain": ("retrain", "Train on the stored evidence and promote what wins."),
    "models": ("models", "List model versions and where they serve."),
    "rollback": ("rollback", "Go back to an earlier model."),
    "analyze": ("analyze", "Find the language that goes with each measured score."),
    "evaluate": ("evaluate", "Run both papers' experiments on the stored data."),
    "invite": ("invite", "Print a pairing code for a new reader."),
    "sign-in": ("sign_in", "Print a one-time link to the dashboard."),
    "token": ("token", "Print a new API token."),
    "worker": ("worker", "Run a scoring worker on any host, or the trainer."),
    "backup": ("backup", "Copy the database and models to one file, while serving."),
    "restore": ("restore", "Fill an empty home folder from a backup."),
    "delete": ("delete", "Delete a reader, thread or site for good."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{COMMANDS[cmd_name][0]}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (ReadworthyError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="readworthy")
def main() -> None:
    """Find the comments worth reading, and learn which ones made their readers right."""
    # The matrices are small, so BLAS threads cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
