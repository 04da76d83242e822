@echo off
rem Opens a prompt at which the "ems ..." commands of the manual work.
set "PATH=%~dp0runtime;%PATH%"
cmd /k
