name: SQL Server

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  contract:
    runs-on: ubuntu-24.04
    name: ${{ matrix.name }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: snapshots, as on Azure
          - name: no snapshots, as on premises
            snapshots: "off"
          - name: a case-sensitive server with a Swedish database
            server_collation: Latin1_General_100_CS_AS
            database_collation: Finnish_Swedish_100_CI_AS_SC
          - name: the oldest pymssql
            pymssql: 2.3.5
    services:
      mssql:
        image: mcr.microsoft.com/mssql/server:2022-CU26-ubuntu-22.04
        env:
          ACCEPT_EULA: "Y"
          MSSQL_COLLATION: ${{ matrix.server_collation || 'SQL_Latin1_General_CP1_CI_AS' }}
          MSSQL_SA_PASSWORD: Throwaway-mssql-1
          SQLCMDPASSWORD: Throwaway-mssql-1
        ports:
          - 127.0.0.1:1433:1433
        options: >-
          --health-cmd "/opt/mssql-tools18/bin/sqlcmd -C -b -S 127.0.0.1 -U sa -Q 'SELECT 1'"
          --health-interval 5s --health-timeout 10s --health-retries 30
    env:
      BOLLHAV_TEST_MSSQL_DSN: mssql://sa:Throwaway-mssql-1@127.0.0.1:1433/master
      BOLLHAV_TEST_MSSQL_SNAPSHOTS: ${{ matrix.snapshots }}
      BOLLHAV_TEST_MSSQL_COLLATION: ${{ matrix.database_collation }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Postgres and Microsoft's ODBC driver
        run: |
          curl -fsSL -o "$RUNNER_TEMP/microsoft.deb" https://packages.microsoft.com/config/ubuntu/24.04/packages-microsoft-prod.deb
          sudo dpkg --install --force-confnew "$RUNNER_TEMP/microsoft.deb"
          sudo apt-get update
          sudo ACCEPT_EULA=Y apt-get install --yes msodbcsql18 postgresql
      - run: make install
      - if: matrix.pymssql
        run: .venv/bin/uv pip install --python .venv/bin/python pymssql==${{ matrix.pymssql }}
      - name: The contract suite and the example DAGs
        run: .venv/bin/pytest tests/unit/mssql tests/contract tests/e2e/test_mssql_examples.py
      - name: Loading and reading, side by side
        run: |
          .venv/bin/python -m benchmarks.mssql_load
          .venv/bin/python -m benchmarks.mssql_read
