"""The settings that every session gets, whoever opened it."""

LOCK_TIMEOUT_MINUTES = 30

# Without these a server may cut long text at 4 KB, trim spaces, or store NULL for an overflow.
SESSION_SETTINGS = (
    "SET ANSI_NULLS, ANSI_NULL_DFLT_ON, ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL, "
    "QUOTED_IDENTIFIER ON; SET NUMERIC_ROUNDABORT OFF; SET TEXTSIZE 2147483647; "
    f"IF @@LOCK_TIMEOUT < 0 SET LOCK_TIMEOUT {LOCK_TIMEOUT_MINUTES * 60_000}"
)
