"""What a list of entries says, against a reference that keeps a mark for each day."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bollhav.intervals import TZInterval
from bollhav.writing.ledger import Contents, Entry, Kind
from tests.kit import day

DAYS = range(8)
spans = st.tuples(st.sampled_from(DAYS), st.integers(1, 4)).map(lambda it: range(it[0], min(sum(it), len(DAYS))))
steps = st.tuples(st.sampled_from([Kind.LANDED, Kind.LANDED, Kind.ASKED, Kind.GONE, "merge"]), spans, st.integers(0, 3))


def days_in(found):
    return {number for number in DAYS if found.covers(TZInterval(day(number), day(number + 1)))}


@settings(max_examples=300)
@given(st.lists(steps, max_size=25))
def test_merging_changes_no_answer(history):
    contents = Contents([Entry(Kind.GONE, number=1)])
    landed_at, asked_at, current = {}, dict.fromkeys(DAYS, 0), set()
    for kind, numbers, behind in history:
        number, span = contents.number + 1, TZInterval(day(numbers.start), day(numbers.stop))
        if kind == "merge":
            contents = Contents(contents.merged())
            assert contents.number == number - 1
        else:
            seen = max(1, contents.number - behind)
            contents = Contents([*contents.entries, Entry(kind, span, seen=seen, number=number)])
        for it in numbers:
            if kind is Kind.LANDED:
                landed_at[it] = number
                current |= {it} if asked_at[it] <= seen else set()
            elif kind != "merge":
                current.discard(it)
                asked_at[it] = number if kind is Kind.ASKED else asked_at[it]
                landed_at = {key: value for key, value in landed_at.items() if key != it or kind is Kind.ASKED}
        assert (days_in(contents.landed), days_in(contents.current)) == (set(landed_at), current)
        for seen in range(contents.number):  # no rival may ever be hidden
            assert days_in(contents.landed_after(seen)) >= {it for it, at in landed_at.items() if at > seen}
