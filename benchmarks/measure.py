"""Clocks, memory, and Markdown tables."""

import subprocess
import sys
import time
from statistics import median

import psutil


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def typical(function, repeats=5):
    return median(timed(function)[0] for _ in range(repeats))


def command(*arguments):
    """Seconds, and the peak of resident memory in MB, sampled over the command and its workers."""
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "xl_addin", *map(str, arguments)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{line} failed")
    return time.perf_counter() - start, peak / 1e6


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
