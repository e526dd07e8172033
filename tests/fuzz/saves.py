"""Fuzzes the reader of saves with forged files whose checksum is right. Each has to be refused, or to run.

Usage: python tests/fuzz/saves.py --seconds N [--seed N]

A find ends the process, and the file is `forged.save` in the folder that was printed last.
"""

import argparse
import io
import logging
import random
import shutil
import time
import zlib
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import mkdtemp

import msgspec

import venus
from venus._base.save_file import seal, unseal

SAMPLES = sorted((Path(__file__).parent.parent / "fixtures").glob("save-*"))
JUNK = [None, True, False, 0, 1, 2, 3, 7, 40, -1, 0.5, 2**53, 1e300, float("nan"), float("inf"), "x", [], {}]


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def forge_thing(heap, pick):
    """Keeps the list well formed, so that the change gets past the first checks. Code is its most likely mark."""
    heads, at = [], 0
    while at < len(heap):
        heads.append(at)
        at += len(heap[at])
    code = [head for head in heads if heap[head][:1] in b"AREFCL"]
    head = pick.choice(code if pick.random() < 0.6 else heads)
    tags = bytearray(heap[head])
    if len(tags) == 1 or pick.random() < 0.05:
        tags[0] = pick.choice(b"TSPFCVHBGEARL")
    else:
        n = pick.randrange(1, len(tags))
        old, words = heap[head + n], [each for each in heap if type(each) is bytes]
        tags[n] = tags[n] if pick.random() < 0.6 else pick.choice(b"=@@-nz")
        if tags[n] == ord("@"):
            heap[head + n] = heads.index(pick.choice(pick.choice([heads, code]))) + 1
        elif type(old) is bytes:
            heap[head + n] = pick.choice(words)
        else:
            heap[head + n] = pick.choice([old + pick.randint(-9, 9), pick.choice(JUNK[1:13]), pick.choice(words)])
    heap[head] = bytes(tags)


def forge(body, pick):
    state = msgspec.msgpack.decode(zlib.decompress(body))
    for _ in range(pick.randint(1, 3)):
        forge_thing(state["lua"]["heap"], pick)
    if pick.random() < 0.2:
        *way, last = pick.choice([path for path in places(state) if path and "heap" not in path])
        holder = state
        for key in way:
            holder = holder[key]
        holder[last] = pick.choice(JUNK)
    return seal(zlib.compress(msgspec.msgpack.encode(state)))


def check(folder, seed, count):
    """Counts the outcomes. Half of the seeds have the scripts edited too."""
    sample, pick, outcomes = SAMPLES[-1 if seed % 4 else 0], random.Random(seed), Counter()
    root = shutil.copytree(sample, folder / "game")
    for path in root.glob("scripts/*.lua") if seed % 2 else ():
        path.write_text(path.read_text("utf-8").replace("print(ticks", "print(0) print(ticks") + "-- Edited.\n")
    body = unseal((sample / "sample.save").read_bytes()).body
    with redirect_stdout(io.StringIO()), venus.World(root, limits=venus.Limits(time=0.2)) as world:
        for _ in range(count):
            (folder / "forged.save").write_bytes(forge(body, pick))
            before = world.hash()
            try:
                world.restore(folder / "forged.save")
            except venus.SaveError:
                assert world.hash() == before
                outcomes["refused"] += 1
            else:
                world.step(frames=20)
                world.save(folder / "again.save")
                world.reload("keeper")
                outcomes["ran"] += 1
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    logging.disable()
    seed, end, outcomes = arguments.seed, time.monotonic() + arguments.seconds, Counter()
    while time.monotonic() < end:
        folder = Path(mkdtemp(prefix=f"venus-saves-{seed}-"))
        print(folder, flush=True)
        outcomes += check(folder, seed, 50)
        shutil.rmtree(folder)
        seed += 1
    print(f"from seed {arguments.seed}: {dict(outcomes)}")


if __name__ == "__main__":
    main()
