"""The Postgres target."""
