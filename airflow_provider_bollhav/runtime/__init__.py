"""What runs inside a task: its plan, its connections, its resets and its asset events."""
