"""What runs while a DAG file is parsed: the factory, the layout of tasks, schedules and the trigger form."""
