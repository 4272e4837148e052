# Airflow with this provider. The build context is the repository's root.
FROM apache/airflow:3.3.2-python3.12

COPY --chown=airflow:0 pyproject.toml README.md /tmp/provider/
COPY --chown=airflow:0 bollhav /tmp/provider/bollhav
COPY --chown=airflow:0 airflow_provider_bollhav /tmp/provider/airflow_provider_bollhav
# Naming Airflow's own version keeps pip from changing it.
RUN pip install --no-cache-dir "apache-airflow==${AIRFLOW_VERSION}" /tmp/provider
