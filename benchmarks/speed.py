"""Time every command as a whole process, with its peak memory, beside implicit.

    python benchmarks/speed.py [MOVIELENS_FOLDER ...] [--imdb FOLDER] [--text-model FOLDER]

The starter data always comes first. Needs the `bench` extra, and Linux or macOS.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path
from timeit import repeat
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EXPORT = ROOT / "tests" / "data" / "exports" / "movielens-ratings.csv"
MOVIEREC = (sys.executable, "-m", "movierec")
PEERS = (sys.executable, ROOT / "benchmarks" / "peers.py")
REPEATS, HISTORIES = 7, (10, 1000, 10_000)
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: object) -> Cost:
    started = time.perf_counter()
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(list(map(str, command)), **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(process.args)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss * RSS_BYTES / 1e6)


def race(commands: dict[str, tuple[object, ...]]) -> dict[str, Cost]:
    """Medians over interleaved rounds, so that a slow moment hurts every command alike."""
    rounds = [{name: run(*one) for name, one in commands.items()} for _ in range(REPEATS)]
    return {
        name: Cost(*map(statistics.median, zip(*(costs[name] for costs in rounds), strict=True)))
        for name in commands
    }


def show(name: str, cost: Cost, peer: Cost | None = None, of: str = "") -> None:
    ratios = (
        f"{cost.seconds / peer.seconds:.2f}, {cost.megabytes / peer.megabytes:.2f}" if peer else ""
    )
    print(f"| {name} | {cost.seconds:.2f} | {cost.megabytes:,.0f} | {ratios} | {of} |", flush=True)


def write_inputs(data: Path, scratch: Path) -> None:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    import pandas as pd

    ratings = pd.read_csv(data / "ratings.csv", nrows=500_000)
    people = [rows for _, rows in ratings.groupby("userId")]
    crowd = [people[n % len(people)].assign(userId=n) for n in range(1000)]
    pd.concat(crowd).to_csv(scratch / "thousand.csv", index=False)
    sorted(crowd, key=len)[500].to_csv(scratch / "one.csv", index=False)
    films = pd.read_csv(data / "movies.csv").sample(frac=0.9, random_state=0)
    films = films.assign(rating=[1 + n % 5 for n in range(len(films))])
    for size in HISTORIES:
        films[["movieId", "rating"]][:size].to_csv(scratch / f"{size}.csv", index=False)
    typed = films.title.str.extract(r"(?P<Title>.+?)(?: \(.*\))? \((?P<Year>\d{4})\)")
    typed["Title"] = typed.Title.str.replace(r"(.+), (The|An?)$", r"\2 \1", regex=True)
    typed.assign(Rating=films.rating).dropna()[:5000].to_csv(scratch / "titles.csv", index=False)


def measure_training(data: Path, scratch: Path, evaluate: bool) -> None:
    show("implicit ALS: load and fit", als := run(*PEERS, "als-fit", data, scratch / "als"))
    show("`ingest`", ingest := run(*MOVIEREC, "ingest", data))
    show("`train`", train := run(*MOVIEREC, "train"))
    both = Cost(ingest.seconds + train.seconds, max(ingest.megabytes, train.megabytes))
    show("`ingest` + `train`", both, als, "ALS")
    if evaluate:
        show("`evaluate`", run(*MOVIEREC, "evaluate"), train, "`train`")


def measure_answers(scratch: Path, in_words: bool) -> None:
    recommend = (*MOVIEREC, "recommend", "--ratings")
    each = (*MOVIEREC, "recommend", "--per-user", "--top", 10, "--format", "csv", "--ratings")
    peer, one = "implicit: a list", "`--per-user`, 1 person"
    cases = {
        peer: (None, *PEERS, "als-list", scratch / "als", EXPORT),
        "`recommend`": (peer, *recommend, EXPORT),
        **{f"{size:,} ratings": (peer, *recommend, scratch / f"{size}.csv") for size in HISTORIES},
        "5,000 titles": (peer, *recommend, scratch / "titles.csv"),
        "`--like`": (peer, *MOVIEREC, "recommend", "--like", "GoldenEye (1995)"),
        "`similar`": (peer, *MOVIEREC, "similar", "GoldenEye (1995)"),
        "`explain`": (peer, *MOVIEREC, "explain", "Fight Club", "--ratings", EXPORT),
        "`check`": (peer, *MOVIEREC, "check", EXPORT),
        "`stats`": (peer, *MOVIEREC, "stats"),
        one: (None, *each, scratch / "one.csv"),
    }
    if in_words:
        cases["`--about`"] = (peer, *recommend, EXPORT, "--about", "a slow, sad space film")
    costs = race({name: command for name, (_, *command) in cases.items()})
    for name, (of, *_) in cases.items():
        show(name, costs[name], costs.get(of), of or "")
    show("`--per-user`, 1,000 people", run(*each, scratch / "thousand.csv"), costs[one], one)
    subprocess.run([sys.executable, __file__, "--calls", scratch], check=True)


def measure_calls(scratch: Path) -> None:
    """Through the Python API, on a Recommender that is already open."""
    from movierec import Recommender

    recommender = Recommender()
    people = {size: recommender.read_ratings(scratch / f"{size}.csv") for size in HISTORIES}
    calls = {
        f"recommend, {size:,}": partial(recommender.recommend, me) for size, me in people.items()
    }
    calls["similar"] = partial(recommender.similar, "GoldenEye (1995)")
    calls["explain"] = partial(recommender.explain, "Fight Club", people[1000])
    for name, call in calls.items():
        print(f"| Python: {name} | {statistics.median(repeat(call, number=1)):.3f} | | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--imdb", type=Path, help="also answer with these files of IMDb's")
    parser.add_argument("--text-model", type=Path, help="and with this sentence model")
    parser.add_argument("--evaluate", action="store_true", help="time that too")
    parser.add_argument("--inputs", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--calls", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inputs or options.calls:
        return (write_inputs if options.inputs else measure_calls)(*options.folders)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as temporary:
        zipfile.ZipFile(ROOT / "movierec/starter/ml-latest-small.zip").extractall(temporary)
        for data in [Path(temporary, "ml-latest-small"), *options.folders]:
            scratch = Path(tempfile.mkdtemp(dir=temporary))
            os.environ["MOVIEREC_HOME"] = str(scratch / "home")
            print(
                f"\n{data.name}\n\n| Process | Seconds | MB | Ratios | To |\n|---|--:|--:|--:|---|"
            )
            run(sys.executable, __file__, "--inputs", data, scratch)
            measure_training(data, scratch, options.evaluate)
            measure_answers(scratch, in_words=False)
            if options.imdb:
                show("`gzip -t`", gzip := run("gzip", "-t", *options.imdb.glob("*.gz")))
                show(
                    "`ingest --imdb`",
                    run(*MOVIEREC, "ingest", "--imdb", options.imdb),
                    gzip,
                    "gzip",
                )
                if model := options.text_model:
                    show("`ingest --text-model`", run(*MOVIEREC, "ingest", "--text-model", model))
                measure_answers(scratch, in_words=bool(model))
    return None


if __name__ == "__main__":
    main()
