"""The z_bollhav schema: its format, the library, each model's rows, claims and errors. All state SQL is here."""
