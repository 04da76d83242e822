from audits.common.processes import family, kill, megabytes

__all__ = ["family", "kill", "megabytes"]
