"""Look-ups for the few queries that nearly every request makes.

The ORM takes several times longer to build such a query than the database takes to answer it, so
these build their SQL once. Use the ORM everywhere else.
"""

from functools import cache
from typing import TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)


def find(model: type[Row], lock: bool = False, **equal: str | int) -> Row | None:
    """The row whose columns have these values. With `lock`, as `select_for_update` would."""
    sql = _select(model, "*", *equal)
    if lock and connection.features.has_select_for_update:
        sql += " FOR UPDATE"
    return next(iter(model._default_manager.raw(sql, list(equal.values()))), None)


def count(model: type[models.Model], **equal: str | int) -> int:
    with connection.cursor() as cursor:
        cursor.execute(_select(model, "COUNT(*)", *equal), list(equal.values()))
        return int(cursor.fetchone()[0])


@cache
def _select(model: type[models.Model], what: str, *columns: str) -> str:
    quote = connection.ops.quote_name
    conditions = " AND ".join(f"{quote(column)} = %s" for column in columns)
    return f"SELECT {what} FROM {quote(model._meta.db_table)} WHERE {conditions}"
