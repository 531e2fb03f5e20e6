@echo off
rem Runs a command in Vedette's own environment, which is set up on first use:  ./run vedette demo
setlocal
set "program=uv"
uv --version >nul 2>&1
if not errorlevel 1 goto run
set "program=%~dp0.uv\bin\uv.exe"
if exist "%program%" goto run
echo Setting up. This needs the internet, once. 1>&2
set "python=py -3"
py -3 --version >nul 2>&1
if errorlevel 1 set "python=python"
%python% -m pip install --quiet --target "%~dp0.uv" "uv>=0.8,<1"
if exist "%program%" goto run
echo Install Python from python.org, or uv from docs.astral.sh/uv, and try again. 1>&2
exit /b 2
:run
"%program%" run --project "%~dp0." %*
exit /b %errorlevel%
