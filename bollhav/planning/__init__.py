"""From options and a folder to runs, and every decision about them. Nothing here opens a connection."""
