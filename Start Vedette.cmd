@echo off
rem Double-click this on Windows. It sets Vedette up on first use, and opens its home page.
call "%~dp0run.cmd" --no-dev vedette %*
if errorlevel 1 pause
