"""The one hook of a build backend (PEP 517) that uv calls for a package that it resolves and never installs.

It uses no library, so that `uv run` starts without a network even after uv's cache has been emptied.
"""

from pathlib import Path

CONSTRAINTS = Path(__file__).resolve().parents[2] / "constraints.txt"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    pins = [line for line in CONSTRAINTS.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    fields = ["Metadata-Version: 2.1", "Name: ems-pins", "Version: 0", *(f"Requires-Dist: {pin}" for pin in pins)]
    folder = Path(metadata_directory, "ems_pins-0.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text("\n".join(fields) + "\n", "utf-8")
    return folder.name
