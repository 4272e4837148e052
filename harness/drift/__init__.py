"""Random projects and histories on real databases, compared with a fresh build that shares no code with bollhav."""
