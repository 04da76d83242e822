@echo off
rem Starts ems from a clone. The first start needs a network. The zip of docs/windows.md needs neither that nor Python.
cd /d "%~dp0"
py -m pip install --quiet uv && py -m uv run --no-dev ems serve %*
pause
