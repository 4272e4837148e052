"""Run bollhav models under Apache Airflow."""
