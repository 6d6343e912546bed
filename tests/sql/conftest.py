"""Real engines, each as a function that loads a frame as a table and runs a query on it."""

import glob
import os
import shutil
import sqlite3
import subprocess
import tempfile

import duckdb
import pandas as pd
import psycopg
import pytest


def cells_of(frame):
    """A gap in a column of objects is NULL, and one in a column of floats is NaN."""
    return [list(row) for row in frame.astype(object).itertuples(index=False)]


def type_of(column):
    known = next((cell for cell in column.astype(object) if cell is not None), "")
    return {float: "DOUBLE PRECISION", int: "BIGINT", bool: "BOOLEAN", str: "TEXT"}.get(
        type(known), "DOUBLE PRECISION[]"
    )


def definition_of(frame):
    names = ['"' + name.replace('"', '""') + '"' for name in frame]
    columns = [f"{name} {type_of(frame[own])}" for name, own in zip(names, frame, strict=True)]
    return f"CREATE TABLE predictions ({', '.join(columns)})"


def result_of(cursor):
    return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


@pytest.fixture(scope="session")
def in_duckdb():
    def run(frame, query):
        with duckdb.connect() as database:
            database.execute(definition_of(frame))
            columns = ", ".join(["UNNEST(?)"] * frame.shape[1])
            # As text, since NaN would arrive as NULL.
            cells = [
                [None if cell is None else str(cell) for cell in column]
                for column in zip(*cells_of(frame), strict=True)
            ]
            database.execute(f"INSERT INTO predictions SELECT {columns}", cells)
            return result_of(database.execute(query))

    return run


@pytest.fixture(scope="session")
def in_sqlite():
    def run(frame, query):
        database = sqlite3.connect(":memory:")
        database.execute(definition_of(frame))
        rows = [[str(c) if isinstance(c, list) else c for c in row] for row in cells_of(frame)]
        marks = ", ".join("?" * frame.shape[1])
        database.executemany(f"INSERT INTO predictions VALUES ({marks})", rows)
        result = result_of(database.execute(query))
        database.close()
        return result

    return run


@pytest.fixture(scope="session")
def postgres():
    """A connection to a server of the tests' own, which listens only in its folder."""
    # Debian keeps the server's programs off the path.
    path = os.pathsep.join([*glob.glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]])
    user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [shutil.which(program, path=path), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--username=test", "--encoding=UTF8", "--locale=C", "-Atrust")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h '' -k {folder} -F -c jit=off")
        try:
            with psycopg.connect(host=folder, user="test", dbname="postgres") as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="session")
def in_postgres(postgres):
    def run(frame, query):
        with postgres.transaction(force_rollback=True), postgres.cursor() as cursor:
            cursor.execute(definition_of(frame))
            with cursor.copy("COPY predictions FROM STDIN") as copy:
                for row in cells_of(frame):
                    copy.write_row(row)
            return result_of(cursor.execute(query))

    return run


@pytest.fixture(scope="session")
def in_spark(tmp_path_factory):
    from pyspark.sql import SparkSession, types

    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .getOrCreate()
    )
    kinds = {
        "DOUBLE PRECISION": types.DoubleType(),
        "DOUBLE PRECISION[]": types.ArrayType(types.DoubleType()),
        "BIGINT": types.LongType(),
        "BOOLEAN": types.BooleanType(),
        "TEXT": types.StringType(),
    }

    def run(frame, query):
        fields = [types.StructField(name, kinds[type_of(frame[name])]) for name in frame]
        table = spark.createDataFrame(cells_of(frame), types.StructType(fields))
        table.createOrReplaceTempView("predictions")
        result = spark.sql(query)
        return pd.DataFrame([tuple(row) for row in result.collect()], columns=result.columns)

    yield run
    spark.stop()


@pytest.fixture(
    params=["duckdb", "sqlite", "postgres", pytest.param("spark", marks=pytest.mark.slow)]
)
def engine(request):
    run = request.getfixturevalue(f"in_{request.param}")
    run.name = request.param
    return run
