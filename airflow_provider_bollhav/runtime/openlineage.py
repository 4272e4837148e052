"""The tables that a task read and wrote, for the OpenLineage provider. Only that provider causes this import."""

from collections.abc import Mapping, Sequence
from typing import Any

from airflow.providers.openlineage.extractors import OperatorLineage
from airflow.sdk import BaseHook
from openlineage.client.event_v2 import Dataset
from openlineage.client.facet_v2 import schema_dataset

from bollhav.api import ModelRun, TableName
from bollhav.model import SourceModel

_DEFAULTS = {"postgres": (5432, "public"), "mssql": (1433, "dbo")}


def lineage_of(runs: Sequence[ModelRun], conn_ids: Mapping[str, str]) -> Any:
    """Tables are named as OpenLineage names them for every other tool, so that their lineage joins ours."""
    places = {variable: BaseHook.get_connection(conn_id) for variable, conn_id in conn_ids.items()}
    inputs, outputs = {}, []
    for model in (run.model for run in runs):
        for source in model.upstream:
            if isinstance(source.type, SourceModel):
                producer = model.producers.get(source.name)
                variable = producer.connection if producer else source.type.dsn_env_var or model.target.connection
                if variable in places:
                    dataset = _dataset(places[variable], model.table_of(source.name), {})
                    inputs[dataset.namespace, dataset.name] = dataset
        fields = [
            schema_dataset.SchemaDatasetFacetFields(name=it.name, type=it.sql_type, description=it.description)
            for it in model.target.columns
        ]
        facets = {"schema": schema_dataset.SchemaDatasetFacet(fields=fields)} if fields else {}
        outputs.append(_dataset(places[model.target.connection], model.target.table, facets))
    return OperatorLineage(inputs=list(inputs.values()), outputs=outputs)


def _dataset(connection: Any, table: TableName, facets: dict[str, Any]) -> Dataset:
    kind = "postgres" if connection.conn_type == "postgres" else "mssql"
    port, schema = _DEFAULTS[kind]
    name = ".".join(filter(None, (connection.schema, table.schema or schema, table.name)))
    return Dataset(f"{kind}://{connection.host}:{connection.port or port}", name, facets=facets)
