"""A standalone Spark cluster on loopback, for the tests and the benchmark.

Run as a program, it serves until Ctrl-C.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
JDBC_DRIVER = Path(os.environ.get("PG_ASSOC_JDBC_JAR", "/usr/share/java/postgresql.jar"))
_ENVIRONMENT = {"SPARK_LOCAL_IP": LOOPBACK, "PYSPARK_PYTHON": sys.executable}
_WORKERS, _WORKER_MEMORY = 2, "3g"
_WAIT_SECONDS = 120
# The input also ends if we are killed, so no daemon outlives us.
_UNTIL_INPUT_ENDS = '"$@" & read -r line; kill -s KILL 0'


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def session(master, settings=None):
    from pyspark.sql import SparkSession

    os.environ.update(_ENVIRONMENT)
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.ui.liveUpdate.period": "0",  # Or the status tracker never shows a short task.
        "spark.log.level": "ERROR",
        "spark.driver.host": LOOPBACK,
        "spark.driver.memory": "2g",
        "spark.executor.memory": _WORKER_MEMORY,
        "spark.sql.shuffle.partitions": "4",
        **(settings or {}),
    }
    with SparkSession.builder.master(master).config(map=settings).getOrCreate() as spark:
        yield spark


@contextmanager
def connect_session():
    """Through a Spark Connect server of its own."""
    from pyspark.sql import SparkSession

    os.environ.update(_ENVIRONMENT)
    settings = {"spark.ui.enabled": "false", "spark.connect.grpc.binding.address": LOOPBACK}
    # Any free port: PySpark would otherwise take the usual one, where another server may be.
    os.environ["SPARK_TESTING"] = "1"
    with SparkSession.builder.remote("local[2]").config(map=settings).getOrCreate() as spark:
        yield spark


class Cluster:
    """A master and two workers, which share the machine's cores."""

    def __init__(self, worker_memory=_WORKER_MEMORY):
        self._worker_memory = worker_memory

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(
            prefix="pg-assoc-spark-", ignore_cleanup_errors=True
        )
        self._processes, self._workers = [], []
        port, self._status_port = free_port(), free_port()
        self.url = f"spark://{LOOPBACK}:{port}"
        try:
            self._start("master.Master", "--port", port, "--webui-port", self._status_port)
            self._wait_for(lambda status: status["status"] == "ALIVE")
            self.start_workers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        for process in self._processes:
            _kill(process)
        self._folder.cleanup()

    def start_workers(self):
        """Starts those that are missing, and waits until they serve any running application."""
        cores = max(os.cpu_count() // _WORKERS, 1)
        while len(self._workers) < _WORKERS:
            folder = tempfile.mkdtemp(dir=self._folder.name)
            options = ("--cores", cores, "--memory", self._worker_memory, "--work-dir", folder)
            options += ("--webui-port", free_port())
            self._workers.append(self._start("worker.Worker", *options, self.url))
        self._wait_for(lambda status: status["aliveworkers"] == _WORKERS)

    @contextmanager
    def killing_a_worker(self, spark, job):
        """Kills a worker and its executor once the block's `job`-th job has a running task."""
        context, group, ended = spark.sparkContext, f"until {time.monotonic()}", False
        tracker = context.statusTracker()
        wait_for_executors(spark)
        context.setJobGroup(group, "loses a worker")

        def watch():
            while not ended:
                stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
                is_due = len(tracker.getJobIdsForGroup(group)) >= job
                if is_due and any(stage and stage.numActiveTasks for stage in stages):
                    _kill(self._workers.pop(0))
                    return True
                time.sleep(0.01)
            return False

        with ThreadPoolExecutor(1) as pool:
            killed = pool.submit(watch)
            try:
                yield
            finally:
                ended = True
        if not killed.result():
            raise RuntimeError(f"the run ended before job {job}, and no worker was killed")
        self._wait_for(lambda status: status["aliveworkers"] < _WORKERS)
        self.start_workers()

    def _start(self, role, *options):
        import pyspark

        home, folder = Path(pyspark.__file__).parent, self._folder.name
        command = [home / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", LOOPBACK]
        environment = {
            "SPARK_HOME": str(home),
            "SPARK_LOCAL_DIRS": folder,
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        }
        with Path(folder, "log").open("ab") as log:
            process = subprocess.Popen(
                ["sh", "-c", _UNTIL_INPUT_ENDS, "sh", *command, *map(str, options)],
                env=os.environ | _ENVIRONMENT | environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def _wait_for(self, holds):
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def status_holds():
            address = f"http://{LOOPBACK}:{self._status_port}/json/"
            with suppress(OSError, ValueError), without_proxy.open(address, timeout=10) as page:
                return holds(json.load(page))

        _wait(status_holds, lambda: Path(self._folder.name, "log").read_text()[-2000:])


def wait_for_executors(spark):
    def all_have_joined():
        # The driver is listed too. PySpark's own tracker does not list executors.
        return len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) > _WORKERS

    _wait(all_have_joined, lambda: "an executor is missing")


def checksum(rules):
    """That of workloads.checksum, for a DataFrame."""
    line = "concat(array_join(pre, '\t'), ' => ', array_join(post, '\t'), ' ', count)"
    number = f"CAST(conv(left(md5({line}), 12), 16, 10) AS decimal(20))"
    [(count, total)] = rules.selectExpr("count(*)", f"sum({number})").collect()
    return count, int(total or 0)


def _wait(holds, why):
    deadline = time.monotonic() + _WAIT_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"the cluster is not ready: {why()}")
        time.sleep(0.2)


def _kill(process):
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


if __name__ == "__main__":
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Cluster() as cluster:
        print(f"The master is {cluster.url}. Ctrl-C stops the cluster.", flush=True)
        signal.pause()
