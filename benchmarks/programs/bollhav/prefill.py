"""Gives every window its row in state, and runs none."""

from pipeline import answer, run_pipeline

from bollhav.model import model_lifecycle


@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    answer(len(run.intervals))


run_pipeline(run_model)
