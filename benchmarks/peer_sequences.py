"""One run of a peer on sequences or values. It runs in their own environment, and prints JSON.

SPMF's time is the one that it reports, which leaves out starting Java.
"""

import json
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path


def spmf(algorithm, path, limit, *arguments):
    jar = Path(find_spec("spmf").submodule_search_locations[0], "binaries/spmf.jar")
    out = Path(f"{path}.out")
    command = ["java", "-jar", jar, "run", algorithm, path, out, *map(str, arguments)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return None
    said = done.stdout + done.stderr
    took = re.search(r"(?i)total time[^\d]*([\d.]+) ?ms", said)
    if "OutOfMemoryError" in said:
        return None
    return float(took[1]) / 1000, len(out.read_text().splitlines())


def rusket(path, count):
    """It takes one item an event."""
    from rusket import PrefixSpan

    lines = Path(path).read_text().splitlines()
    sequences = [[item for item in map(int, line.split()) if item > 0] for line in lines]
    began = time.perf_counter()
    found = PrefixSpan(sequences, min_support=count).mine()
    return time.perf_counter() - began, len(found)


if __name__ == "__main__":
    peer, *arguments = json.loads(sys.argv[1])
    print(json.dumps({"spmf": spmf, "rusket": rusket}[peer](*arguments)))
