"""Runs, failures, resets and clock moves at random, against a small reference of the states and the five gates."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from bollhav.model import State, StateMode, UpstreamContract
from tests.kit import Warehouse, day, failing_on, model, on

# Whether day `d` may run, given the upstream's applied days and the days that its contract had when it last ran.
GATES = {
    "exists": lambda d, applied, horizon: horizon is not None,
    "exact": lambda d, applied, horizon: d in applied,
    "encapsulate": lambda d, applied, horizon: d in applied,
    "through": lambda d, applied, horizon: applied >= set(range(d + 1)),
    "whole": lambda d, applied, horizon: horizon is not None and applied >= set(range(horizon)),
}
NAMES = ["up", *GATES]
some_days = st.integers(0, 5)


class Reference:
    def __init__(self):
        self.today, self.horizon = 1, None
        self.status = {name: {} for name in NAMES}
        self.landed = {name: set() for name in NAMES}

    def run(self, name, mode, bounds, failing):
        if bounds:
            scope = range(bounds[0], min(bounds[1], self.today))
        else:
            scope = range(self.today - 1 if mode is StateMode.BULLDOZER else 0, self.today)
        status = self.status[name]
        if mode is StateMode.TORCH:
            status.clear()
        if name == "up":
            self.horizon = self.today
        applied = {d for d, it in self.status["up"].items() if it == "applied"}
        for d in scope:
            if status.get(d) == "applied" and mode is StateMode.DISCOVER:
                continue
            if name != "up" and not GATES[name](d, applied, self.horizon):
                status[d] = "blocked"
            else:
                status[d] = "error" if d in failing else "applied"
                self.landed[name] |= {d} - failing


def test_the_engine_agrees_with_the_reference(postgres):
    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.dw, self.reference, self.touched = Warehouse(postgres.create_database()), Reference(), set()

        @rule()
        def a_day_passes(self):
            self.reference.today += 1

        @rule(
            names=st.sets(st.sampled_from(NAMES), min_size=1) | st.just({"up"}),
            mode=st.sampled_from([StateMode.DISCOVER, StateMode.DISCOVER, *StateMode]),
            bounds=st.none() | st.tuples(some_days, st.integers(1, 3)).map(lambda it: (it[0], sum(it))),
            failing=st.sets(some_days, max_size=2),
        )
        def run(self, names, mode, bounds, failing):
            read = failing_on(*map(day, failing))
            state = State(follow_upstream=False)  # following is for the drift simulator
            models = [model(it, read=read, state=state, upstream=[on("up", UpstreamContract(it))]) for it in GATES]
            options = {"since": day(bounds[0]), "until": day(bounds[1])} if bounds else {}
            tags = "".join(f"[{name}]" for name in names)
            now = day(self.reference.today)
            self.dw.run(model("up", read=read), *models, tags=tags, now=now, state_mode=mode, **options)
            for name in sorted(names, key=NAMES.index):
                self.reference.run(name, mode, bounds, failing)
            self.touched |= names

        @invariant()
        def states_and_rows_agree(self):
            while self.touched:
                name = self.touched.pop()
                status, landed = self.reference.status[name], self.reference.landed[name]
                assert self.dw.state(name) == [status[d] for d in sorted(status)]
                assert self.dw.state(name, "since") == [day(d) for d in sorted(status)]
                assert self.dw.loaded(name) == [day(d) for d in sorted(landed)]

    run_state_machine_as_test(Machine, settings=settings(max_examples=12, stateful_step_count=16))
