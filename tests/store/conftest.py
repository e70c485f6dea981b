from tests.postgres import location, postgres
from tests.store.samples import store

__all__ = ["location", "postgres", "store"]
