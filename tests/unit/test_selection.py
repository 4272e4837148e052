"""Tags, tag expressions and ordering."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bollhav.model import DefinitionError, Model, Source, SourceModel, Tags, Target
from bollhav.planning.graph import Graph
from bollhav.planning.planner import choose
from bollhav.planning.selection import literal, select
from tests.kit import model, on

TAGS = {"1": {"a"}, "2": {"a", "b"}, "3": {"b", "c"}, "4": {"c", "two words"}}
UPSTREAMS = {"1": [], "2": ["1"], "3": ["2"], "4": []}


@pytest.mark.parametrize(
    ("expression", "names", "reloads"),
    [
        ("[a]", "12", ""),
        ("a", "12", ""),
        (" [ a & b ] ", "2", ""),
        ("[a | c]", "1234", ""),
        ("[(a | b) & c]", "3", ""),
        ("[a | b & c]", "3", ""),
        ("[a & b][4]", "24", ""),
        ("[1]|[4]", "14", ""),
        ("[a & not:b]", "1", ""),
        ("not:[a & b]", "134", ""),
        ("[r:a][3]", "123", "12"),
        ("r:[a & b][c]", "234", "2"),
        ("[reload:a & b]", "2", "2"),
        ("[+2]", "12", ""),
        ("[2+]", "23", ""),
        ("[+2+ & not:2]", "13", ""),
        ("[two words]", "4", ""),
        ("[a][absent]", "12", ""),
    ],
)
def test_expressions(expression, names, reloads):
    selection = select(expression, TAGS, UPSTREAMS)
    assert (selection.names, selection.reloads) == (set(names), set(reloads))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("[a &]", r"expected a tag at character 5: '\[a &▸\]'"),
        ("[a", r"expected '\]'"),
        ("[a] & [b]", r"expected '\['"),
        ("[a b]", "put '&' or '|' between tags"),
        ("[Two Words]", "no model has the tag"),
        ("[A]", r"matches no model; no model has the tag 'A' \(did you mean 'a'\?\)"),
        ("[a & c]", "matches no model"),
        ("(" * 500 + "a" + ")" * 500, "at most 50 nested"),
        ("a|" * 60_000, "at most 100,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_pointed_at(expression, message):
    with pytest.raises(DefinitionError, match=message):
        select(expression, TAGS, UPSTREAMS)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*'[]()&|+" ab\0', "not:", "r:", "reload:"]) | st.text(max_size=3)).map("".join))
def test_any_text_selects_or_is_refused(expression):
    try:
        selection = select(expression, TAGS, UPSTREAMS)
    except DefinitionError as error:
        assert str(error)
    else:
        assert selection.reloads <= selection.names <= set(TAGS)


@given(st.text(min_size=1))
def test_any_name_can_be_selected_alone(name):
    assert select(literal(name), {name: [], f"other.{name}": [name]}, {}).names == {name}


def test_tags_are_derived_from_the_models_identity():
    target = Target("FactCase", schema="cha_clean_rst", catalog="dw")
    usual = {"FactCase", "cha_clean_rst", "dw", "all", "cha_clean_rst.FactCase", "dw.cha_clean_rst.FactCase"}
    usual |= {"cha", "clean", "rst"}
    assert Model(target).tags == usual
    tagged = Model(target, tags={"mine"}, tagging=Tags({"also"}, unpascal_name_for_tags=True, model_gets_all_tag=False))
    assert tagged.tags == usual - {"all"} | {"mine", "also", "fact", "case"}


def test_a_model_that_is_not_enabled_is_not_chosen():
    graph = Graph([model("a"), model("b", enabled=False)])
    assert choose(graph, "[all]").names == {"dw.s.a"}
    with pytest.raises(DefinitionError, match="enabled=False"):
        choose(graph, "[b]")


def test_producers_come_first_with_or_without_a_contract():
    models = [model("a", upstream=[on("b")]), model("b", upstream=[Source("c", SourceModel("s"))]), model("c")]
    assert Graph(models).order == ["dw.s.c", "dw.s.b", "dw.s.a"]


def test_a_raw_table_elsewhere_is_not_the_model_of_the_same_name():
    copy = model("a", upstream=[Source("s.b", SourceModel(dsn_env_var="CRM_DSN"))])
    assert Graph([copy, model("b", upstream=[on("a")])]).order == ["dw.s.a", "dw.s.b"]


def test_a_cycle_is_shown():
    with pytest.raises(DefinitionError, match=r"cycle: dw\.s\.(a → dw\.s\.b → dw\.s\.a|b → dw\.s\.a → dw\.s\.b)"):
        Graph([model("a", upstream=[on("b")]), model("b", upstream=[on("a")])])
