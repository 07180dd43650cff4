from random import Random

import pytest

from support.building import HOSTED
from support.faulty_server import faulty_server
from support.workflow import configure, copy_workflow, snakemake, tables

KEY = "sk-must-not-be-written"


@pytest.mark.stress
def test_three_failures_in_ten_change_no_table_and_leak_no_key(tmp_path):
    faults = [(500, f"your key {KEY} broke it"), (429, "wait"), (200, {"choices": []}), "hang up"]
    random = Random(0)

    def run(name, url, shards):
        model = HOSTED | {
            "base_url": url,
            "api_key_env": "MY_KEY",
            "concurrency": 8,
            "retries": 20,
            "shards": shards,
        }
        task = {"name": "t", "kind": "entailment", "source": "builtin", "items": 4}
        conditions = ["none", "raw", "text_out", "define_swapped"]
        configure(
            tmp_path,
            study=name,
            cache=f"results/{name}-cache",
            draws=2,
            shots=[4],
            conditions=conditions,
            tasks=[task],
            models=[model],
        )
        assert KEY not in snakemake(tmp_path, "tables", "provenance", MY_KEY=KEY)
        return tables(tmp_path, name)

    copy_workflow(tmp_path)
    with faulty_server() as server:
        clean = run("clean", server.url, shards=1)
        server.fault = lambda _: random.choice(faults) if random.random() < 0.3 else None
        assert run("faulty", server.url, shards=2) == clean
    assert len(server.requests) > 2 * 32 + 5
    assert server.keys == {f"Bearer {KEY}"}
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]
