"""Real SQL engines. Each gives run(table, expressions), which returns a list for each expression."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pyarrow as pa

ROW = "row number"
POSTGRESQL_FILES = ["bin/initdb", "bin/pg_ctl", "bin/postgres", "lib/*.so*", "share/*"]
POSTGRESQL_FILES += ["share/extension/plpgsql*", "share/timezonesets/*", "share/tsearch_data/*"]


def numbered(table):
    return table.append_column(ROW, pa.array(range(len(table)), pa.int32()))


def columns_of(rows):
    return [list(column) for column in zip(*rows)]


@contextlib.contextmanager
def duckdb():
    import duckdb

    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("SET TimeZone = 'America/New_York'; SET default_collation = 'nocase'")

        def run(table, expressions):
            connection.register("rows", numbered(table))
            query = f'SELECT {", ".join(expressions)} FROM rows ORDER BY "{ROW}"'
            return columns_of(connection.execute(query).fetchall())

        yield run


def postgresql_type(kind):
    if pa.types.is_decimal(kind):
        return f"numeric({kind.precision}, {kind.scale})"
    if pa.types.is_timestamp(kind):
        return "timestamptz" if kind.tz else "timestamp"
    names = {"halffloat": "real", "float": "real", "double": "float8", "binary": "bytea"}
    names |= {"int8": "int2", "int16": "int2", "int32": "int4", "int64": "int8", "bool": "bool"}
    names |= {"string": 'text COLLATE "und-x-icu"', "duration": "interval"}
    return (names | {"date32": "date", "time32": "time", "time64": "time"})[str(kind).split("[")[0]]


@contextlib.contextmanager
def postgresql_server():
    """Starts one that listens only on a socket in the folder that it yields."""
    prefix = Path(shutil.which("initdb")).resolve().parents[1]
    with tempfile.TemporaryDirectory() as folder:
        user = None
        if os.geteuid() == 0:
            # It does not run as root, and another user may not be able to read root's files.
            user = "nobody"
            for pattern in POSTGRESQL_FILES:
                for file in filter(Path.is_file, prefix.glob(pattern)):
                    copy = folder / file.relative_to(prefix)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, copy, follow_symlinks=False)
            prefix = Path(folder)
            shutil.chown(folder, user)

        def control(*arguments):
            command = [prefix / "bin/pg_ctl", "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control("init", "-o", "--no-sync --auth=trust --username=test --encoding=UTF8 --no-locale")
        control("start", "-l", "log", "-o", f"-F -c listen_addresses= -c jit=off -k {folder}")
        try:
            yield folder
        finally:
            control("stop", "-m", "immediate")


@contextlib.contextmanager
def postgresql():
    import psycopg
    from psycopg.sql import Identifier

    with (
        postgresql_server() as folder,
        psycopg.connect(host=folder, user="test", dbname="postgres", autocommit=True) as connection,
    ):
        connection.execute("SET TimeZone = 'EST5EDT,M3.2.0,M11.1.0'")

        def run(table, expressions):
            table = numbered(table)
            fields = (
                f"{Identifier(f.name).as_string()} {postgresql_type(f.type)}" for f in table.schema
            )
            connection.execute(f"DROP TABLE IF EXISTS rows; CREATE TABLE rows ({','.join(fields)})")
            with connection.cursor().copy("COPY rows FROM STDIN") as copy:
                for row in zip(*(column.to_pylist() for column in table.columns)):
                    copy.write_row(row)
            query = f'SELECT {", ".join(expressions)} FROM rows ORDER BY "{ROW}"'
            return columns_of(connection.execute(query).fetchall())

        yield run


@contextlib.contextmanager
def spark():
    import pyarrow.parquet
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.session.timeZone": "America/New_York",
        "spark.sql.timeType.enabled": "true",
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session,
    ):

        def run(table, expressions):
            path = Path(tempfile.mkdtemp(dir=folder), "rows.parquet")
            # Spark's Snappy fails to load on a glibc system that also has musl installed.
            pyarrow.parquet.write_table(table, path, compression="none")
            rows = session.read.parquet(str(path))
            # Parquet has no durations, and so holds their ticks.
            for field in table.schema:
                if pa.types.is_duration(field.type):
                    interval = rows[field.name].cast("decimal(20)") / 1_000_000
                    rows = rows.withColumn(field.name, interval.cast("interval second"))
            named = [f"{expression} AS id{i}" for i, expression in enumerate(expressions)]
            return columns_of(rows.selectExpr(*named).collect())

        yield run
