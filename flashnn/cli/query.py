"""The QUERY argument of `cards`, `show` and `study`."""

import time
from collections.abc import Sequence

import click

from flashnn.store.cards import Scope
from flashnn.store.collection import Collection
from flashnn.store.topics import scope_of
lazy from flashnn.store.search.finding import Search

QUERY_HELP = (
    'QUERY is made of words, "phrases", topic:NAME, tag:NAME, is:due, is:new, is:suspended and '
    "is:leech. A minus in front of one leaves those cards out."
)

query_argument = click.argument("query", nargs=-1)


class QueryCommand(click.Command):
    """Takes `-is:new` or `-tag:hard` for part of the query, where click would see options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = (param for param in self.get_params(ctx) if isinstance(param, click.Option))
        takes_value = {name: not option.is_flag for option in options for name in option.opts}
        kept: list[str] = []
        query: list[str] = []
        rest = iter(args)
        for word in rest:
            if word == "--":
                query += rest
            elif takes_value.get(word):
                if (value := next(rest, None)) is None:
                    return super().parse_args(ctx, [*kept, word])
                kept += [word, value]
            elif word in takes_value or word.startswith("--"):
                kept.append(word)
            else:
                query.append(word)
        return super().parse_args(ctx, [*kept, "--", *query] if query else kept)


def chosen_scope(collection: Collection, query: Sequence[str], topics: Sequence[str]) -> Scope:
    scope = scope_of(collection.db, topics)
    if not query:
        return scope
    found = Search(collection).find(" ".join(query), time.time())
    return scope._replace(card_ids=frozenset(found.tolist()))
