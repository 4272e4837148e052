# Airflow 3 with this provider and the example DAGs, Postgres and SQL Server, for trying things out on one machine:
#
#     docker compose -f docker-compose.airflow.yml up --build --wait
#
# Then log in at http://127.0.0.1:8080 as admin, with the password admin. Starting it accepts the licence of
# SQL Server's Developer edition. These passwords are no secret, so every port is bound to 127.0.0.1.
name: bollhav

x-checked: &checked
  interval: 15s
  timeout: 30s
  retries: 8
  start_period: 60s

x-airflow: &airflow
  build:
    context: .
    dockerfile: docker/Dockerfile
  environment:
    AIRFLOW__CORE__EXECUTOR: LocalExecutor
    AIRFLOW__CORE__PARALLELISM: "4"
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__AUTH_MANAGER: airflow.api_fastapi.auth.managers.simple.simple_auth_manager.SimpleAuthManager
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: admin:admin
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /tmp/passwords.json
    # Each container would otherwise make up its own of these three, and not understand the others.
    AIRFLOW__CORE__FERNET_KEY: Ym9sbGhhdi1jb21wb3NlLWV4YW1wbGUtb25seS1rZXk=
    AIRFLOW__API__SECRET_KEY: bollhav-compose-example-only
    AIRFLOW__API_AUTH__JWT_SECRET: bollhav-compose-example-only-bollhav-compose-example-only-bollhav
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://bollhav:example-pg@postgres/airflow
    AIRFLOW__SCHEDULER__ENABLE_HEALTH_CHECK: "true"
    AIRFLOW__BOLLHAV__STATE_CONN_ID: live_warehouse
    AIRFLOW_CONN_WAREHOUSE: postgres://bollhav:example-pg@postgres:5432/warehouse
    AIRFLOW_CONN_LIVE_WAREHOUSE: postgres://bollhav:example-pg@postgres:5432/live_warehouse
    AIRFLOW_CONN_MSSQL_WAREHOUSE: mssql://sa:Example-mssql-1@mssql:1433/warehouse
    AIRFLOW_CONN_MSSQL_LIVE_WAREHOUSE: mssql://sa:Example-mssql-1@mssql:1433/live_warehouse
  volumes:
    - ./dags_examples:/opt/airflow/dags:ro
    - logs:/opt/airflow/logs
  depends_on: &prepared
    migrate:
      condition: service_completed_successfully
  restart: unless-stopped

services:
  postgres:
    image: postgres:17.6
    environment:
      POSTGRES_USER: bollhav
      POSTGRES_PASSWORD: example-pg
      POSTGRES_DB: airflow
    configs:
      - source: postgres-databases
        target: /docker-entrypoint-initdb.d/databases.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    ports:
      - 127.0.0.1:5432:5432
    healthcheck:
      <<: *checked
      # Over TCP, since the server that runs the first-start scripts listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bollhav, --dbname, airflow]
    restart: unless-stopped

  mssql:
    image: &mssql mcr.microsoft.com/mssql/server:2022-CU26-ubuntu-22.04
    platform: linux/amd64
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_PID: Developer
      MSSQL_SA_PASSWORD: &sa-password Example-mssql-1
      SQLCMDPASSWORD: *sa-password
    volumes:
      - mssql:/var/opt/mssql
    ports:
      - 127.0.0.1:1433:1433
    healthcheck:
      <<: *checked
      test: [CMD, /opt/mssql-tools18/bin/sqlcmd, -C, -b, -S, 127.0.0.1, -U, sa, -Q, SELECT 1]
    restart: unless-stopped

  mssql-databases:
    image: *mssql
    platform: linux/amd64
    environment:
      SQLCMDPASSWORD: *sa-password
    entrypoint: [/opt/mssql-tools18/bin/sqlcmd, -C, -b, -S, mssql, -U, sa, -i, /databases.sql]
    configs:
      - source: mssql-databases
        target: /databases.sql
    depends_on:
      mssql:
        condition: service_healthy

  migrate:
    <<: *airflow
    command: db migrate
    depends_on:
      postgres:
        condition: service_healthy
    restart: "no"

  api-server:
    <<: *airflow
    # The simple auth manager opens its file of passwords for writing, so that cannot be a mounted one.
    command: [bash, -c, 'echo ''{"admin": "admin"}'' > /tmp/passwords.json && exec airflow api-server']
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      <<: *checked
      test: [CMD, curl, --fail, http://127.0.0.1:8080/api/v2/monitor/health]

  scheduler:
    <<: *airflow
    command: scheduler
    depends_on:
      <<: *prepared
      api-server:
        condition: service_healthy
      mssql-databases:
        condition: service_completed_successfully
    healthcheck:
      <<: *checked
      test: [CMD, curl, --fail, http://127.0.0.1:8974/health]

  dag-processor:
    <<: *airflow
    command: dag-processor
    healthcheck:
      <<: *checked
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  triggerer:
    <<: *airflow
    command: triggerer
    healthcheck:
      <<: *checked
      test: [CMD, airflow, jobs, check, --job-type, TriggererJob, --local]

configs:
  postgres-databases:
    content: |
      CREATE DATABASE warehouse;
      CREATE DATABASE live_warehouse;
  mssql-databases:
    content: |
      IF DB_ID('warehouse') IS NULL CREATE DATABASE warehouse;
      IF DB_ID('live_warehouse') IS NULL CREATE DATABASE live_warehouse;
      GO
      ALTER DATABASE warehouse SET READ_COMMITTED_SNAPSHOT ON WITH ROLLBACK IMMEDIATE;
      ALTER DATABASE live_warehouse SET READ_COMMITTED_SNAPSHOT ON WITH ROLLBACK IMMEDIATE;
      GO

volumes:
  logs:
  mssql:
  postgres:
