"""One warehouse, written with bollhav and again with dlt and SQLMesh. `make bench-warehouse` counts and runs both."""
