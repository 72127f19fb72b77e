"""Print the tables of docs/benchmarks.md."""

import argparse
from collections.abc import Iterable
from typing import Any

from benchmarks import (
    accuracy,
    em,
    grading,
    graph_speed,
    growth,
    judgement,
    part_two,
    real_tables,
    scale,
    speed,
    svm_speed,
    waits,
)
from benchmarks.timing import race


def print_table(rows: Iterable[dict[str, Any]]) -> None:
    """A Markdown table, a row at a time as the results come in."""
    for number, row in enumerate(rows):
        if number == 0:
            print(f"\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


TABLES = {
    "scale": scale.rows,
    "clustering": part_two.clustering_rows,
    "network": part_two.network_rows,
    "growth": growth.rows,
    "waits": waits.rows,
    "grading": grading.rows,
    "speed": lambda: map(race, speed.jobs()),
    "graph-speed": lambda: map(race, graph_speed.jobs()),
    "svm-speed": svm_speed.rows,
    "em-speed": em.speed_rows,
    "newsgroups": em.accuracy_rows,
    "judgement": judgement.rows,
    "tables": real_tables.rows,
    "regression": real_tables.regression_rows,
    "accuracy": accuracy.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}")
    for name in parser.parse_args().tables or TABLES:
        if name not in TABLES:
            parser.error(f"There is no table called {name!r}.")
        print_table(TABLES[name]())
