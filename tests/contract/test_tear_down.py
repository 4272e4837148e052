from bollhav.engine.connections import Connections
from bollhav.engine.sandboxes import drop_sandbox, find_sandbox
from bollhav.model import State
from bollhav.testing import load_window
from tests.contract.kit import giving
from tests.kit import day


def test_tear_down_takes_the_marked_schemas_of_target_and_state(hybrid):
    model = hybrid.model(read=giving([1]), state=State())
    hybrid.sql("CREATE SCHEMA mine_pr7")
    hybrid.load(model)
    hybrid.load(model, schema_suffix="pr7")
    with Connections(hybrid.openers()) as connections:
        found = find_sandbox(connections, "pr7", [model])
        assert found == {"STATE_DSN": ["z_bollhav_pr7"], "TARGET_DSN": ["s_pr7"]}
        drop_sandbox(connections, "pr7", found)
        assert find_sandbox(connections, "pr7", [model]) == {}
    assert hybrid.backend.has_schema("mine_pr7") and hybrid.values() == [1, 1, 1]


def test_a_models_test_leaves_no_table(db):
    assert load_window(db.model(read=giving([5])), day(1), dsn=db.dsn) == [{"at": day(1), "n": 5}]
    assert db.sql("SELECT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = 't'") == []
