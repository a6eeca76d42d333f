"""The benchmark `corpus` at its smaller size, on a throwaway PostgreSQL and then on SQLite."""

from tests.postgresql import cluster
from tests.speed.corpus import WORDS, one_size


def measure(folder):
    with cluster(durable=True) as new_database:
        postgresql = one_size(folder / "postgresql", WORDS // 10, new_database())
    sqlite = one_size(folder / "sqlite", WORDS // 10)
    assert postgresql["links"] == sqlite["links"], "the databases hold different links"
    return postgresql | {"time_vs_sqlite": round(postgresql["seconds"] / sqlite["seconds"], 2), "sqlite": sqlite}
