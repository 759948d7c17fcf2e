"""Shell completion. It only reads: pressing Tab never creates or changes a home."""

import os
import re

import click
lazy from click.shell_completion import shell_complete

lazy from flashnn.demos.registry import listings
lazy from flashnn.store.topic_names import topic_names
lazy from flashnn.system.home import find_home
lazy from flashnn.system.text import inert

SHELLS = ("bash", "zsh", "fish")


@click.command("completion")
@click.argument("shell", type=click.Choice(SHELLS))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands, topics and demos.

    \b
    bash, in ~/.bashrc:    eval "$(flashnn completion bash)"
    zsh, in ~/.zshrc:      eval "$(flashnn completion zsh)"
    fish, in config.fish:  flashnn completion fish | source
    """
    shell_complete(ctx.find_root().command, {}, "flashnn", "_FLASHNN_COMPLETE", f"{shell}_source")


def complete_topics(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    names = (name for name in topic_names(find_home()) if name == inert(name))
    found = [name for name in names if name.casefold().startswith(typed.casefold())]
    return _for_bash(found) if os.environ.get("_FLASHNN_COMPLETE") == "bash_complete" else found


def _for_bash(names: list[str]) -> list[str]:
    """Unlike zsh and fish, bash puts a name on the command line just as it gets it."""
    words = os.environ["COMP_WORDS"].split("\n")[int(os.environ["COMP_CWORD"]) :]
    if words and words[0].startswith(("'", '"')):
        return [name for name in names if not re.search(r"""['"`$!\\]""", name)]
    return [re.sub(r"([^\w/.+-])", r"\\\1", name) for name in names]


def complete_demos(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in listings() if name.startswith(typed)]
