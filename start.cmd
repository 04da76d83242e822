@echo off
rem For Windows: double-click to install what is missing and start ems.
cd /d "%~dp0"
py -m pip install --quiet uv && py -m uv run --no-dev ems serve %*
pause
