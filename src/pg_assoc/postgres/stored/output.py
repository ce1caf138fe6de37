"""This module checks that a call may write its output table, and creates or empties that table."""

from collections.abc import Collection, Iterable, Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Declaration, Relation
from pg_assoc.postgres.session import QueryFailed, Session, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.workflows.groups import require_own_names

_ELSEWHERE = "Choose another name with output_table, or another schema with output_schema."


def output_name(schema_text: str | None, table_text: str, session: Session) -> tuple[str, str]:
    """Parse output_schema and output_table, and return the schema's name and the table's name.

    The table's name may be qualified with a schema.
    """
    *qualifier, table = names.identifiers(table_text, session) or [""]
    if not table or len(qualifier) > 1:
        raise BadArgument(
            f'output_table must be a name, got "{table_text}"', "Put it in double quotes."
        )
    if schema_text is not None:
        given = names.identifiers(schema_text, session)
        if len(given) != 1:
            raise SqlError(
                sqlstates.NO_SCHEMA,
                f'output_schema: schema "{schema_text}" does not exist',
                "A name with spaces or punctuation needs double quotes.",
            )
        if qualifier not in ([], given):
            raise BadArgument(
                f'output_table "{table_text}" is not in output_schema "{schema_text}"',
                "Name the schema in only one of them.",
            )
        qualifier = given
    schema = qualifier[0] if qualifier else session.value("SELECT pg_catalog.current_schema()")
    if schema is None:
        raise SqlError(
            sqlstates.NO_SCHEMA,
            "output_schema is NULL, and the search_path has no schema to create in",
            "Name a schema in output_schema.",
        )
    names.require_schema(schema, "output_schema", session)
    return schema, table


def require_group_columns(groups: Sequence[Column], others: Iterable[str]) -> None:
    """Raise if the group columns could not be declared in a table beside the columns `others`."""
    require_own_names([column.name for column in groups], others)
    for column in groups:
        column.require_declarable()


class OutputTable:
    """An output table is a table that a call creates, or whose rows it replaces.

    The constructor checks all that it can without taking a lock. `inputs` holds the OIDs of the
    relations that the call reads, which it must not overwrite. More may be added while the input
    is read, so they are checked again under the lock.

    The table may have one `optional` column after the others.
    """

    # Error hints suggest this alternative to a caller who may not write.
    instead = "assoc_mine, which returns the rules and writes nothing"

    def __init__(
        self,
        schema: str,
        name: str,
        columns: Sequence[Declaration],
        inputs: Collection[int],
        session: Session,
        optional: Declaration | None = None,
    ) -> None:
        self._session = session
        self.schema, self.name, self.sql = schema, name, quoted(schema, name)
        self._columns, self._optional, self._inputs = tuple(columns), optional, inputs
        self._locked: Relation | None = None
        if session.setting("transaction_read_only") == "on":
            raise SqlError(
                sqlstates.READ_ONLY,
                f"cannot write {self.sql} in a read-only transaction",
                f"Use {self.instead}.",
            )
        may_create = "SELECT pg_catalog.has_schema_privilege($1, 'CREATE')"
        if not self._existing() and schema != "pg_temp" and not session.value(may_create, schema):
            raise SqlError(
                sqlstates.NO_RIGHT,
                f'permission denied to create {self.sql} in schema "{schema}"',
                f"Name a schema in output_schema on which you have CREATE, or use {self.instead}.",
            )

    def create(self, definitions: Iterable[str]) -> bool:
        """Create the table with these columns and constraints. Return False if it exists."""
        session = self._session
        if names.oid_of(self.sql, session) is not None:
            return False
        with session.pinned():
            try:
                with session.recoverable():
                    # Under a publication FOR ALL TABLES, DELETE needs a replica identity.
                    session.query(f"""CREATE TABLE {self.sql} ({", ".join(definitions)});
                        ALTER TABLE {self.sql} REPLICA IDENTITY FULL""")
                is_created = True
            except QueryFailed as error:
                if error.sqlstate not in ("23505", "42P07", "42710"):
                    raise
                is_created = False
        if not (is_created or self._existing()):
            raise SqlError(sqlstates.NAME_TAKEN, f"{self.sql} is the name of a type", _ELSEWHERE)
        return is_created

    def clear(self, adds_optional: bool = False) -> bool:
        """Lock the table, delete its rows, and return whether it now has the optional column.

        If `adds_optional` is true, that column is added where it is missing. Until the commit,
        readers still see the old rows and other writers wait. Readers wait only if the column has
        to be added.

        The rows are removed by DELETE. TRUNCATE would show a REPEATABLE READ reader an empty table,
        and a swap by rename would leave views and grants behind.
        """
        session = self._session
        # The strongest lock needed is taken at once, because upgrading a lock could deadlock with
        # a reader who then writes.
        has_optional = self.lock(blocks_readers=adds_optional and not self._has_optional())
        if adds_optional and self._optional and not has_optional:
            with session.pinned():
                session.query(f"ALTER TABLE {self.sql} ADD {' '.join(self._optional)}")
        session.query(f"DELETE FROM ONLY {self.sql}")
        return has_optional or adds_optional

    def lock(self, blocks_readers: bool = False) -> bool:
        """Lock the output table, and check again that the call may replace its rows.

        Return whether the table has its optional last column, such as `categories`.
        """
        mode = "ACCESS EXCLUSIVE" if blocks_readers else "EXCLUSIVE"
        self._session.query(f"LOCK TABLE ONLY {self.sql} IN {mode} MODE")
        self._locked = self._existing()
        return self._locked is not None and self._locked.declarations != self._columns

    def require_same(self) -> None:
        """Raise if a rename of the schema has sent some statements to another table."""
        if self._locked:
            self._locked.require_same()

    def _has_optional(self) -> bool:
        found = self._existing()
        return found is not None and found.declarations != self._columns

    def has_its_columns(self, found: Relation) -> bool:
        """Return whether an existing table has exactly the columns that this call may write."""
        return found.declarations in (self._columns, (*self._columns, self._optional))

    def _existing(self) -> Relation | None:
        """Return the existing table with the output's name, or None if the name is free.

        Raise if the name is taken by something that this call may not replace.
        """
        found = names.lookup(self.sql, self._session)
        if found is None:
            return None
        if found.oid in self._inputs:
            problem = "is an input of this call"
        elif found.kind != "r" or found.is_partition or found.has_children:
            problem = "already exists, and is not an ordinary table"
        elif not self.has_its_columns(found):
            problem = "already exists, with other columns than this call writes"
        elif not found.is_own:
            raise SqlError(sqlstates.NO_RIGHT, f"{self.sql} belongs to another role", _ELSEWHERE)
        elif found.has_policy:
            message = f"row-level security could hide old rows of {self.sql} from their deletion"
            raise SqlError(sqlstates.NO_RIGHT, message, _ELSEWHERE)
        else:
            return found
        raise SqlError(sqlstates.NAME_TAKEN, f"{self.sql} {problem}", _ELSEWHERE)
