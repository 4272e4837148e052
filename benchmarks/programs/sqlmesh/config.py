import os

from psycopg2.extensions import parse_dsn
from sqlmesh.core.config import Config, GatewayConfig, ModelDefaultsConfig
from sqlmesh.core.config.connection import PostgresConnectionConfig

dsn = parse_dsn(os.environ["TARGET_DSN"])
connection = PostgresConnectionConfig(database=dsn.pop("dbname"), concurrent_tasks=1, pre_ping=False, **dsn)
config = Config(
    gateways={"bench": GatewayConfig(connection=connection)},
    model_defaults=ModelDefaultsConfig(dialect="postgres"),
    disable_anonymized_analytics=True,
)
